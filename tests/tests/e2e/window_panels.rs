//! Design debates and reviews in the real window.

use conclave_tests::{window::Window, *};

async fn begin_briefly(window: &Window, screenshot: &str) {
    window.find("plan-file").await;
    window.click("more-options").await;
    window.fill("run-turnTokens", "20").await;
    window.find("estimate[aria-busy=false]").await;
    window.screenshot(screenshot).await;
    window.click("begin").await;
}

#[tokio::test]
async fn a_typed_problem_is_debated_with_corrected_requirements() {
    let home = Home::with_model();
    home.write("stock.csv", "tea,grams\nsencha,40\n");
    let window = Window::open(&home).await;
    window.click("kind-debate").await;
    let problem = "A tea shop. It must keep orders. It should be quick. It should be cheap.";
    window.fill("problem", problem).await;
    window.click("sources-add-files").await;
    window.answer_dialog("Choose files", &home.path("stock.csv")).await;
    window.click("plan-file").await;
    assert!(window.text("document").await.contains("sencha,40"));
    window.click("close-document").await;
    window.click("depth-quick").await;
    begin_briefly(&window, "11-design").await;

    window.fill("draft-text", "It must work offline").await;
    window.audit("draft-text", "12-requirements").await;
    window.click("accept-draft").await;
    window.find("skip-all , [data-testid=verdict]").await;
    if !window.all("skip-all").await.is_empty() {
        window.click("skip-all").await;
    }
    window.find("status[data-status=complete]").await;
    let verdict = window.text("verdict").await;
    assert_contains(&verdict, "checker");
    assert!(window.text("coverage-row").await.contains("It must work offline"));
    window.audit("result", "13-synthesis").await;
    // Only a reader who was following is taken to the result. Any other is left in place, and told.
    let top = window.value("document.querySelector('[data-testid=transcript]').scrollTop").await;
    assert!(top == 0 && window.all("message").await.is_empty(), "the view follows the debate");
    assert_eq!(window.text("transcript h2").await, "Synthesis");

    window.click("picture-claims [data-mark]").await;
    let claim = window.text("behind .prose").await;
    window.axe().await;
    window.click("behind").await;
    assert!(window.text("remark[data-marked=true] details[open]").await.contains(&claim));
    window.click("picture-confidence [data-mark]").await;
    window.find("remark[data-marked=true] [data-testid=verdict]").await;

    window.export("markdown", &home.path("design.md")).await;
    assert_eq!(home.read("design.md"), home.stdout(&["export", id(&home.latest())]));
    window.quit().await;
}

#[tokio::test]
async fn a_finding_leads_to_its_passage() {
    let home = Home::with_model();
    // A sum is checked by code, so it is found whatever the model does.
    let plan = "# Café <b>plan</b>\n\nOrders are kept only in memory. One café runs the only \
                server. Sales are £900 × 300 = £320,000 a year.\n\n![Tables](a.png)\n";
    home.write("plan.md", plan);
    let window = Window::open(&home).await;
    window.click("kind-review").await;
    window.click("voice-adopter").await;
    window.find("voice-adopter:not(:checked)").await;
    window.click("work-add-files").await;
    window.answer_dialog("Choose files", &home.path("plan.md")).await;
    assert_eq!(window.text("unread").await, "Not read in plan.md: Image: Tables (line 5).");
    begin_briefly(&window, "14-review").await;
    window.click("accept-draft").await;
    window.find("status[data-status=complete]").await;

    assert_eq!(window.text("transcript h2").await, "Report");
    assert_contains(&window.text("result").await, "Not read in plan.md");
    window.click("picture-stances [data-mark]").await;
    window.axe().await;
    window.click("behind").await;
    window.find("transcript [data-marked=true]").await;

    window.click("view-findings").await;
    let session = home.latest();
    let seats = array(&session["seats"]);
    assert!(seats.len() == 4 && seats.iter().all(|seat| seat["id"] != "adopter"), "{seats:?}");
    let ranked = remarks(&session, "recommendation");
    let sum = ranked.iter().position(|finding| finding["detail"]["kind"] == "arithmetic").unwrap();
    window.find("findings [data-testid=choose-finding]").await;
    let choose = window.all("choose-finding").await.remove(sum);
    choose.send_keys(" ").await.unwrap();
    assert_eq!(ranked[sum]["detail"]["span"]["quote"], window.text("passage-mark").await);
    assert_contains(&window.text("work-text").await, plan.trim());
    assert_contains(&window.text("findings .chosen [data-testid=working]").await, "£270,000");
    assert_contains(&window.text("findings .chosen [data-testid=replacement]").await, "£270,000");
    window.audit("status", "15-findings").await;

    std::fs::create_dir(home.path("kept")).unwrap();
    window.export("folder", &home.path("kept")).await;
    let folder = first_in(&home.path("kept"));
    assert!(home.read(folder.join("report.md")).contains("Ranked recommendations"));

    home.write("plan.md", plan.replace("£320,000", "£270,000"));
    window.click("review-again").await;
    window.find(&format!("dismiss-{}", ranked[sum]["detail"]["number"])).await;
    assert!(window.all("cast-software").await.is_empty(), "the panel is the earlier review's");
    window.click("work-add-files").await;
    window.answer_dialog("Choose files", &home.path("plan.md")).await;
    window.audit("estimate[aria-busy=false]", "15-second-draft").await;
    begin_briefly(&window, "15-second-draft-options").await;
    window.find("status[data-status=complete]").await;
    window.shows("Since the last draft").await;
    assert_contains(&window.text("result").await, "fixed");

    window.click("nav-casts").await;
    window.click("cast-link-prose").await;
    window.click("cast-copy").await;
    window.find("cast-remove").await;
    assert_eq!(array(&home.json(&["casts", "list"])).len(), 5);
    window.quit().await;
}
