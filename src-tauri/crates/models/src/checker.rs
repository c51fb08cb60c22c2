//! The checker, which is loaded when it is first asked.

use conclave_debate::{Checker, Pair};
use conclave_engine as engine;
use conclave_providers::CATALOGUE;
use conclave_record::{Compared, Comparison, Failure, Method, Result, Unchecked};

use crate::{Models, helpers};

const JOB: &str = "checker";

impl Checker for Models {
    fn infer(&self, premise: &str, hypothesis: &str) -> std::result::Result<[f32; 3], Unchecked> {
        let folder = self.folder.helper_path(CATALOGUE.helper(JOB));
        let broken = |cause| Unchecked::Broken(self.helper_fault(JOB, cause));
        if self.checker.get().is_none() && folder.exists() {
            let model = engine::Checker::load(&folder, self.threads).map_err(broken)?;
            self.checker.get_or_init(|| model);
        }
        let model = self.checker.get().ok_or(Unchecked::NotInstalled)?;
        model.infer(premise, hypothesis).map_err(broken)?.ok_or(Unchecked::TooLong)
    }

    fn likeness(&self, a: &str, b: &str) -> Option<f32> {
        let measured = Models::likeness(self, &[a.into()], &[b.into()]).ok()?;
        (measured.method == Method::Embedding).then(|| measured.rows[0][0])
    }
}

impl Models {
    /// A damaged checker stops the work, where a missing one only leaves the check unmade.
    pub fn compare(&self, pair: &Pair) -> Result<Compared> {
        match pair.compare(self) {
            Err(Unchecked::Broken(cause)) => {
                Err(Failure::failed(cause).mended_by(helpers::fetching(JOB)))
            }
            compared => Ok(compared),
        }
    }

    /// As a debate would find it.
    pub fn inspect_pair(&self, a: &str, b: &str) -> Result<Comparison> {
        if a.trim().is_empty() || b.trim().is_empty() {
            return Err(Failure::bad_input("a statement is empty. Give two sentences"));
        }
        self.require_helper(JOB, "the check was not made, because the checker is not installed")?;
        let compared = self.compare(&Pair::Statements(a.into(), b.into()))?;
        compared.map_err(|why| Failure::bad_input(format!("the check was not made, because {why}")))
    }
}
