use crate::{place_of, read};

#[test]
fn a_notebook_gives_its_cells_and_what_they_printed() {
    let notebook = r##"{"cells": [
        {"cell_type": "markdown", "source": ["# Tides\n", "They turn.\u0000"]},
        {"cell_type": "code", "source": "plot(tides)", "outputs": [
            {"output_type": "stream", "text": ["\u001b[31m6.2\u001b[0m\n"]},
            {"output_type": "display_data", "data": {"image/png": "iVBORw0K", "text/plain": "<Figure>"}},
            {"output_type": "error", "ename": "KeyError", "evalue": "'May'", "traceback": []}]}]}"##;
    let document = read("a.ipynb", notebook).unwrap();
    assert_eq!(
        document.text,
        "# Tides\nThey turn.\n\n```\nplot(tides)\n```\n\nOutput:\n```\n6.2\n```\n\nError: KeyError: 'May'\n"
    );
    assert_eq!(place_of(&document, "6.2"), "cell 2");
    assert_eq!(document.unread, ["Image (cell 2)"]);
    let cause = read("a.ipynb", &notebook[..60]).unwrap_err().to_string();
    assert!(cause.starts_with("it is a damaged notebook file") && cause.contains("line 2"));
}
