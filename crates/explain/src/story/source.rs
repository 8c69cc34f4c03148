//! Where in Mesos's source a step happens, and which section of the guide covers it.

use offerlab_model::MESOS_COMMIT;

#[derive(Clone, Debug, PartialEq)]
pub struct SourceLink {
    pub function: &'static str,
    pub url: String,
}

/// A section of the guide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Offers,
    Accept,
    Speculation,
    Versions,
    Publishing,
    Rollback,
    Checkpoints,
    Feedback,
    Reconciliation,
    Filters,
    Agents,
    Failover,
    Aborts,
    Tasks,
    Designs,
    Driver,
    Releases,
}

impl Topic {
    pub const ALL: [Self; 17] = [
        Self::Offers,
        Self::Accept,
        Self::Speculation,
        Self::Versions,
        Self::Publishing,
        Self::Rollback,
        Self::Checkpoints,
        Self::Feedback,
        Self::Reconciliation,
        Self::Filters,
        Self::Agents,
        Self::Failover,
        Self::Aborts,
        Self::Tasks,
        Self::Designs,
        Self::Driver,
        Self::Releases,
    ];

    pub fn anchor(self) -> &'static str {
        match self {
            Self::Offers => "offers",
            Self::Accept => "an-accept-is-not-a-transaction",
            Self::Speculation => "which-operations-speculate",
            Self::Versions => "resource-versions",
            Self::Publishing => "publishing",
            Self::Rollback => "rollback",
            Self::Checkpoints => "checkpoints",
            Self::Feedback => "operation-feedback",
            Self::Reconciliation => "reconciliation",
            Self::Filters => "filters-suppress-and-revive",
            Self::Agents => "losing-an-agent",
            Self::Failover => "failover",
            Self::Aborts => "when-the-agent-aborts",
            Self::Tasks => "tasks",
            Self::Designs => "designs",
            Self::Driver => "the-v0-driver",
            Self::Releases => "releases",
        }
    }
}

pub(super) struct Site {
    function: &'static str,
    file: &'static str,
    /// Where the function is defined at `MESOS_COMMIT`. 0 stands for no function.
    line: u16,
    pub(super) topic: Topic,
}

impl Site {
    pub(super) fn link(&self) -> Option<SourceLink> {
        let Self { function, file, line, .. } = *self;
        (line > 0).then(|| SourceLink {
            function,
            url: format!("https://github.com/apache/mesos/blob/{MESOS_COMMIT}/src/{file}#L{line}"),
        })
    }
}

macro_rules! sites {
    ($($file:literal $class:literal {
        $($name:ident = $function:literal $line:literal $topic:ident;)*
    })*) => {$($(
        pub(super) const $name: &Site = &Site {
            function: concat!($class, "::", $function),
            file: $file,
            line: $line,
            topic: Topic::$topic,
        };
    )*)*};
}

sites! {
    "master/master.cpp" "Master" {
        OFFER = "offer" 9399 Offers;
        RESCIND = "rescindOffer" 11841 Offers;
        OFFER_TIMEOUT = "offerTimeout" 11832 Offers;
        CHECK_OFFERS = "accept" 3914 Offers;
        ACCEPT = "_accept" 4368 Accept;
        SPECULATE = "_apply" 11698 Speculation;
        DECLINE = "decline" 5429 Filters;
        SUPPRESS = "suppress" 3555 Filters;
        REVIVE = "revive" 5617 Filters;
        SUBSCRIBE = "_subscribe" 2746 Failover;
        UPDATE_FRAMEWORK = "updateFramework" 3271 Filters;
        FRAMEWORK_LEFT = "_exited" 1414 Failover;
        TEARDOWN = "removeFramework" 10397 Failover;
        KILL = "kill" 5689 Tasks;
        RECONCILE = "reconcile" 8966 Reconciliation;
        RECONCILE_OPERATIONS = "reconcileOperations" 9182 Reconciliation;
        ACKNOWLEDGE_TASK = "acknowledge" 5834 Tasks;
        ACKNOWLEDGE = "acknowledgeOperationStatus" 5924 Feedback;
        TASK_STATUS = "statusUpdate" 8144 Tasks;
        OPERATION_STATUS = "updateOperationStatus" 8266 Feedback;
        NO_ROLLBACK = "updateOperation" 11412 Rollback;
        UPDATE_AGENT = "updateSlave" 7529 Rollback;
        REGISTER = "_registerSlave" 6298 Agents;
        READMIT = "__reregisterSlave" 6904 Agents;
        REREGISTER = "___reregisterSlave" 7220 Rollback;
        EXECUTOR_EXITED = "exitedExecutor" 8482 Tasks;
        AGENT_LEFT = "exited" 1285 Agents;
        UNREACHABLE = "markUnreachable" 8586 Agents;
        MARK_GONE = "markGone" 8749 Agents;
        FAILOVER = "_recover" 1680 Failover;
        RECOVERY_TIMEOUT = "recoveredSlavesTimeout" 1993 Failover;
        MISSING_TASK = "reconcileKnownSlave" 9858 Aborts;
        MISPLACED_OPERATION = "acknowledgeOperationStatus" 5924 Aborts;
        DRIVER_CALL = "receive" 2362 Driver;
        DRIVER_SUBSCRIBE = "_subscribe" 3014 Driver;
        DEACTIVATE = "deactivateFramework" 3365 Driver;
    }
    "sched/sched.cpp" "SchedulerProcess" {
        DRIVER_DETECT = "detected" 305 Driver;
        DRIVER_EVENT = "receive" 539 Driver;
        DRIVER_REGISTERED = "registered" 728 Driver;
        DRIVER_REGISTER = "doReliableRegistration" 823 Driver;
        DRIVER_OFFERS = "resourceOffers" 880 Driver;
        DRIVER_ERROR = "error" 1184 Driver;
        DRIVER_STOP = "stop" 1205 Driver;
        DRIVER_ABORT = "abort" 1235 Driver;
        DRIVER_KILL = "killTask" 1255 Driver;
        DRIVER_ACCEPT = "acceptOffers" 1312 Driver;
        DRIVER_DECLINE = "declineOffer" 1414 Driver;
        DRIVER_REVIVE = "reviveOffers" 1445 Driver;
        DRIVER_SUPPRESS = "suppressOffers" 1481 Driver;
        DRIVER_ACKNOWLEDGE = "acknowledgeStatusUpdate" 1519 Driver;
        DRIVER_RECONCILE = "reconcileTasks" 1622 Driver;
        DRIVER_UPDATE = "updateFramework" 1649 Driver;
    }
    "master/master.cpp" "Slave" {
        MASTER_ABORT = "apply" 12958 Aborts;
        ADD_TASK = "addTask" 12600 Aborts;
    }
    "master/framework.cpp" "Framework" {
        ADOPT_TASK = "addTask" 148 Aborts;
    }
    "exec/exec.cpp" "ExecutorProcess" {
        EXECUTOR_GIVES_UP = "_recoveryTimeout" 521 Tasks;
    }
    "master/http.cpp" "Master::Http" {
        OPERATOR = "_operation" 4169 Speculation;
        CALL = "scheduler" 468 Failover;
    }
    "master/allocator/mesos/hierarchical.cpp" "HierarchicalAllocatorProcess" {
        ALLOCATE = "__generateOffers" 1964 Offers;
        EXPIRE = "_expire" 2634 Filters;
        RELEASE = "recoverResources" 1619 Aborts;
    }
    "slave/slave.cpp" "Slave" {
        APPLY = "applyOperation" 4832 Speculation;
        CHECKPOINT = "checkpointResourceState" 4504 Checkpoints;
        VOLUMES = "syncCheckpointedResources" 4723 Checkpoints;
        RECOVER = "recover" 7747 Checkpoints;
        RUN = "run" 2231 Tasks;
        CHECK_LAUNCH = "__run" 2814 Tasks;
        CHECK_VERSION = "__run" 2814 Versions;
        CHECK_STORED = "__run" 2814 Checkpoints;
        ASK_PUBLISH = "publishResources" 9411 Publishing;
        AGENT_KILL = "killTask" 3976 Tasks;
        TASK_ENDS = "statusUpdate" 5990 Tasks;
        AGENT_ACKNOWLEDGE_TASK = "statusUpdateAcknowledgement" 5035 Tasks;
        AGENT_ACKNOWLEDGE = "operationStatusAcknowledgement" 5156 Feedback;
        AGENT_RECONCILE = "reconcileOperations" 4922 Reconciliation;
        FROM_PROVIDER = "handleResourceProviderMessage" 8727 Rollback;
        RELAY = "handleResourceProviderMessage" 8727 Feedback;
        DETECT = "detected" 1443 Agents;
        RETRY_REGISTER = "doReliableRegistration" 1955 Agents;
        REGISTERED = "registered" 1677 Agents;
        REREGISTERED = "reregistered" 1802 Reconciliation;
        PING = "ping" 6674 Agents;
        PING_TIMEOUT = "pingTimeout" 6702 Agents;
        SHUTDOWN = "shutdown" 1031 Agents;
        SHUTDOWN_FRAMEWORK = "shutdownFramework" 4281 Tasks;
        AGENT_UPDATE_FRAMEWORK = "updateFramework" 4437 Tasks;
        PROVIDER_GONE = "markResourceProviderGone" 9325 Agents;
        CONVERT = "apply" 9346 Aborts;
        ADD_OPERATION = "addOperation" 9121 Aborts;
        REMOVE_OPERATION = "removeOperation" 9258 Aborts;
        NO_HISTORY = "operationStatusAcknowledgement" 5156 Aborts;
    }
    "slave/task_status_update_manager.cpp" "TaskStatusUpdateManagerProcess" {
        RETRY_TASK = "timeout" 470 Tasks;
    }
    "status_update_manager/status_update_manager_process.hpp" "StatusUpdateManagerProcess" {
        RETRY_STATUS = "timeout" 547 Feedback;
    }
    "resource_provider/manager.cpp" "ResourceProviderManagerProcess" {
        PROVIDER_LINK = "_subscribe" 847 Versions;
    }
    "resource_provider/storage/provider.cpp" "StorageLocalResourceProviderProcess" {
        ADMIT = "applyOperation" 1345 Versions;
        COMPLETE = "updateOperationStatus" 2029 Speculation;
        FAIL = "updateOperationStatus" 2029 Rollback;
        PUBLISH = "publishResources" 1420 Publishing;
        SEND_STATE = "sendResourceProviderStateUpdate" 2198 Versions;
        RESIZE = "reconcileResources" 789 Versions;
        STORE = "checkpointResourceProviderState" 2149 Aborts;
        CREATE_ON_POOL = "applyCreate" 1961 Aborts;
        PROVIDER_ACKNOWLEDGE = "acknowledgeOperationStatus" 1508 Feedback;
        PROVIDER_RECONCILE = "reconcileOperations" 1548 Reconciliation;
    }
    // What Mesos's code never does, or has no function for.
    "" "" {
        UNLIKE = "" 0 Rollback;
        UNLIKE_PUBLISH = "" 0 Publishing;
        PACING = "" 0 Offers;
        DESIGN = "" 0 Designs;
    }
}
