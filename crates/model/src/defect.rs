//! What can be wrong with the parts of a `TaskInfo` that the model does not keep.

use crate::named_enum;

named_enum!(
    /// Whoever reads a real call finds the defect, and the master refuses the task for it.
    Defect {
        KillPolicy = "kill-policy",
        CompletionTime = "max-completion-time",
        Check = "check",
        HealthCheck = "health-check",
        Environment = "environment",
        Container = "container",
        Limits = "limits",
        ShareCgroups = "share-cgroups",
        CommandOrExecutor = "command-or-executor",
        ExecutorType = "executor-type",
        ExecutorCommand = "executor-command",
        ExecutorFramework = "executor-framework",
        ExecutorGracePeriod = "executor-grace-period",
        ExecutorChanged = "executor-changed",
        GroupContainer = "group-container",
    }
);
