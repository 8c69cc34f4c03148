//! Which release wrote a log.

use offerlab_interop::import::version;
use offerlab_model::Release;

use crate::glog::Glog;

/// Messages that most logs have. Each line of glog gives the line of the source that wrote it.
const LANDMARKS: [(&str, &str); 7] = [
    ("master.cpp", "Elected as the leading master"),
    ("master.cpp", "Processing ACCEPT call"),
    ("master.cpp", "Status update "),
    ("master.cpp", "Disconnecting agent "),
    ("slave.cpp", "Mesos agent started"),
    ("slave.cpp", "Got assigned "),
    ("slave.cpp", "Handling status update "),
];

/// Where each release has them.
const SOURCE_LINES: [(Release, [u32; LANDMARKS.len()]); 10] = [
    (Release::V1_4_3, [2195, 4192, 6893, 3340, 243, 1726, 4416]),
    (Release::V1_5_3, [2257, 4300, 7974, 3419, 255, 2015, 5305]),
    (Release::V1_6_2, [2176, 4369, 8357, 3354, 259, 2027, 5280]),
    (Release::V1_7_2, [2127, 4456, 8441, 3316, 261, 2029, 5305]),
    (Release::V1_7_3, [2165, 4497, 8528, 3354, 261, 2033, 5321]),
    (Release::V1_8_1, [2141, 4590, 8703, 3333, 265, 2037, 5545]),
    (Release::V1_9_0, [2170, 4741, 8985, 3399, 267, 2130, 5737]),
    (Release::V1_10_0, [2165, 4255, 8057, 3361, 279, 2282, 5962]),
    (Release::V1_11_0, [2176, 4356, 8160, 3462, 281, 2300, 5981]),
    (Release::Unreleased, [2174, 4357, 8187, 3463, 283, 2302, 5992]),
];

/// The latest of each sign, since a log may span an upgrade.
#[derive(Default)]
pub(crate) struct Signs {
    version: Option<String>,
    source_lines: [Option<u32>; LANDMARKS.len()],
}

impl Signs {
    pub(crate) fn note(&mut self, line: &Glog, text: &str) {
        let is_it = |(source, opening): &(&str, &str)| {
            line.source == *source && line.message.starts_with(opening)
        };
        if let Some(at) = LANDMARKS.iter().position(is_it) {
            self.source_lines[at] = Some(line.source_line);
        } else if line.source == version::SOURCE
            && let Some(version) = version::logged(text)
        {
            self.version = Some(version.to_owned());
        }
    }

    /// The release to model, and a sentence that says why that one.
    pub(crate) fn release(&self) -> Option<(Release, String)> {
        if let Some(version) = &self.version {
            let release = version::modelled(version).unwrap_or(Release::LATEST);
            let modelled = if release.as_str() == version {
                String::new()
            } else {
                format!(", which is modelled as {release}")
            };
            return Some((release, format!("The log names Mesos {version}{modelled}.")));
        }
        // An agent may run another release than its master, and then the master's decides.
        let whose = [("", "the log"), ("master.cpp", "the master's log")];
        whose.into_iter().find_map(|(source, log)| {
            let release = self.fitting(source)?;
            Some((
                release,
                format!("The source line numbers in {log} are those of Mesos {release}."),
            ))
        })
    }

    /// The only release that has the lines seen, of the sources that begin so.
    fn fitting(&self, source: &str) -> Option<Release> {
        let mut fitting = SOURCE_LINES.iter().filter(|(_, lines)| {
            let all = LANDMARKS.iter().zip(self.source_lines).zip(lines);
            all.filter(|(((own, _), _), _)| own.starts_with(source))
                .all(|((_, seen), line)| seen.is_none_or(|it| it == *line))
        });
        let (Some(&(release, _)), None) = (fitting.next(), fitting.next()) else { return None };
        Some(release)
    }
}
