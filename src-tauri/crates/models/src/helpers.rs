//! What the helper models have in common.

use conclave_providers::{CATALOGUE, Helper};
use conclave_record::{Failure, Remedy, Result};

use crate::{HelperView, Models};

/// Of all of them together, since they come along with any model.
pub fn memory_bytes() -> u64 {
    CATALOGUE.helpers.iter().map(|helper| helper.memory_bytes).sum()
}

impl Models {
    pub fn missing_helpers(&self) -> Vec<HelperView> {
        let view = |helper: &Helper| HelperView {
            name: helper.name.clone(),
            job: helper.job.clone(),
            without: helper.without.clone(),
            download_bytes: helper.source.bytes,
        };
        CATALOGUE
            .helpers
            .iter()
            .filter(|helper| !self.folder.has_helper(helper))
            .map(view)
            .collect()
    }

    /// What those that are installed take.
    pub(crate) fn helpers_bytes(&self) -> u64 {
        let installed = CATALOGUE.helpers.iter().filter(|helper| self.folder.has_helper(helper));
        installed.map(|helper| helper.memory_bytes).sum()
    }

    /// For work that cannot do without the helper that has this job. `why` says so.
    pub fn require_helper(&self, job: &str, why: &str) -> Result<()> {
        let helper = CATALOGUE.helper(job);
        let missing = || Failure::bad_input(format!("{why}. Install it")).mended_by(fetching(job));
        self.folder.helper_path(helper).exists().then_some(()).ok_or_else(missing)
    }

    pub(crate) fn helper_fault(&self, job: &str, cause: conclave_engine::Error) -> String {
        let folder = self.folder.helper_path(CATALOGUE.helper(job));
        format!("the {job} {cause}. Delete {}, and then fetch it again", folder.display())
    }
}

pub fn fetching(job: &str) -> Remedy {
    Remedy::GetHelper { name: CATALOGUE.helper(job).name.clone() }
}
