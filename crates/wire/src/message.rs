//! What the page asks of the worker, and what it hears back.

use serde::{Deserialize, Serialize};

use crate::{Diagnosis, DiagnosisRequest};
use crate::{ExportRequest, ImportRequest, Output, Reading, Report, SearchRequest};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Search(SearchRequest),
    Import(ImportRequest),
    Diagnose(DiagnosisRequest),
    Export(ExportRequest),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Report(Report),
    Reading(Reading),
    /// How much of the files has been read, in percent.
    Progress(u8),
    /// With the reading of the messages among the lines, if there are any.
    Diagnosis(Box<Diagnosis>, Option<Box<Reading>>),
    Output(Output),
    /// Why the worker gave up, in sentences. It may have crashed, so start another for the next
    /// request. A paste that cannot be read is no failure: that is a [`Reading`].
    Failure(String),
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;
    use crate::{Finding, Verdict, Witness};

    #[test]
    fn what_scripts_write_by_hand_is_read() {
        let search = SearchRequest { text: "offerlab 1".into(), megabytes: 500, random: None };
        let posted = json!([1, { "search": { "text": "offerlab 1", "megabytes": 500 } }]);
        assert_eq!(from_value::<(u32, Request)>(posted).unwrap(), (1, Request::Search(search)));
        let failure = from_value::<Reply>(json!({ "failure": "Why." })).unwrap();
        assert_eq!(failure, Reply::Failure("Why.".into()));
    }

    #[test]
    fn a_report_has_the_names_that_the_javascript_api_promises() {
        let witness = Witness { text: "offerlab 1".into(), step: 3, ..Witness::default() };
        let finding =
            Finding { verdict: Verdict::Violated, witness: Some(witness), ..Finding::default() };
        let report = Report { findings: vec![finding], ..Report::default() };
        let json = to_value(&report).unwrap();
        assert_eq!(json["verdict"], "unfinished");
        assert_eq!(json["findings"][0]["verdict"], "violated");
        assert_eq!(json["findings"][0]["example"]["scenario"], "offerlab 1");
        assert_eq!(from_value::<Report>(json).unwrap(), report);
    }
}
