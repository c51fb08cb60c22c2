//! A session refers to a model on a server as `MODEL@URL`, which holds no secret.

/// The name and the URL, if the model is on a server.
pub fn served_as(model: &str) -> Option<(&str, &str)> {
    let (before, _) = model.split_once("://")?;
    let (name, _scheme) = before.rsplit_once('@')?;
    Some((name, &model[name.len() + 1..]))
}

pub fn server_of(model: &str) -> Option<String> {
    served_as(model).map(|(_, url)| url.to_owned())
}
