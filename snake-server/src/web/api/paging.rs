//! The `limit` parameter of the routes that return a list.

use crate::web::{HttpError, HttpResult};

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 200;

pub fn page_size(limit: Option<usize>) -> HttpResult<usize> {
    match limit.unwrap_or(DEFAULT_PAGE) {
        limit @ 1..=MAX_PAGE => Ok(limit),
        limit => {
            Err(HttpError::bad_request(format!("limit must be from 1 to {MAX_PAGE}, not {limit}")))
        }
    }
}
