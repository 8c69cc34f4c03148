//! The releases of Mesos, as a table. Actors read its switches, and never a version number,
//! because fixes were carried back to older series and no threshold orders them.

use crate::named_enum;

named_enum!(Release {
    V1_4_3 = "1.4.3",
    V1_5_3 = "1.5.3",
    V1_6_2 = "1.6.2",
    V1_7_2 = "1.7.2",
    V1_7_3 = "1.7.3",
    V1_8_1 = "1.8.1",
    V1_9_0 = "1.9.0",
    V1_10_0 = "1.10.0",
    V1_11_0 = "1.11.0",
    Unreleased = "c1b42f79d",
});

impl Release {
    pub const LATEST: Self = Self::V1_11_0;

    /// Oldest first.
    pub fn released() -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.iter().copied().filter(|release| *release != Self::Unreleased)
    }

    pub fn has(self, difference: Difference) -> bool {
        difference.releases().as_bytes().get(self as usize) == Some(&b'X')
    }
}

macro_rules! differences {
    ($($(#[$doc:meta])* $releases:literal $name:ident;)*) => {
        /// A way in which some releases differ from the commit [`crate::MESOS_COMMIT`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Difference { $($(#[$doc])* $name,)* }

        impl Difference {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            fn releases(self) -> &'static str {
                match self { $(Self::$name => $releases,)* }
            }
        }
    };
}

// One column for each release, in order. An X means that it has the difference.
differences! {
    "XX......." WholeSets;
    "X........" NoProviders;
    // An agent that has a provider takes single operations.
    ".X......." ProvidersOptIn;
    "XX......." NoResizing;
    "XXX......" NoDiskOperations;
    "...X....." NoRawDestroy;
    "X........" IgnoresOperationIds;
    ".X......." RefusesOperationIds;
    "..XXX...." NoAgentFeedback;
    "XX......." NoOperationReconciliation;
    "..XXX...." ReconcilesInResponse;
    "XXXXX...." StoresNoOperations;
    "XXXXX...." MasterKeepsProviders;
    "XXXXX...." AgentKeepsProviders;
    "XXXX....." FilterCoversConverted;
    "XXXX....." ReviveClearsEveryRole;
    "XXXXXX..." NoUpdateFramework;
    "XXXXXX..." UnsuppressKeepsFilters;
    "X........" IgnoresSuppressedRoles;
    "XXXXXX..." DriverForgets;
    "XX......." DriverPassesIds;
    "XXXXXXX.." CallsOvertakeAccept;
    ".XXX....." RoleChangeAborts;
    // A role in which the framework holds something is spared that.
    ".XX......" RoleInUseSurvives;
    "XXXXX...." IgnoresUnknownStatuses;
    ".....X..." UnknownStatusAborts;
    "....X...." ReturningExecutorAborts;
    "XXXXXXXXX" ReusedTaskIdAborts;
    "..XXXXXXX" KeepsStaleAgentVersion;
    ".....X..." StoresBeforeVolumes;
    ".XXX.X..." PublishesGroupLate;
    "XXXXX...." SilentOnLostAgent;
    "XXXXX...." CannotMarkProviderGone;
    "X........" CannotMarkAgentGone;
    "XXXXX...." NoOrphans;
    "XXXX....." AllowsOverlap;
    "X........" OverlapAbortsAtOnce;
    "XXXXXXXX." DepartedFrameworkAborts;
    "X........" UnknownInPlaceOfGone;
    "X........" ResendsNoTaskStates;
    "X........" ShutsDownReturningTasks;
    "X........" AgentDecidesOnExecutors;
}
