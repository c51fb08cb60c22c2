//! The command that measures the debates.

use conclave_app::{EvalRequest, Half, Result, Size};

use crate::{Context, args::Eval, print};

pub fn eval(context: &Context, args: Eval) -> Result<()> {
    let Eval {
        suite,
        model,
        questions,
        statements,
        cases,
        full,
        tune,
        seed,
        out,
        prompts,
        replies,
        until,
        ..
    } = args;
    if suite.is_none() && questions.is_none() {
        print::note("The accuracy suite is left out, since it needs --questions FILE.");
    }
    let unsized_run = if full { Size::Full } else { Size::Quick };
    let size = cases.map_or(unsized_run, |most| Size::Cases(most as usize));
    let half = if tune { Half::Tune } else { Half::Report };
    let request = EvalRequest {
        suite,
        model,
        half,
        size,
        seed,
        questions,
        statements,
        out,
        prompts,
        replies,
        until,
    };
    let (report, ended) = context.app.evaluator().evaluate(&request, context.watch)?;
    context.print(&report, &report.to_string()).and(ended)
}
