//! Reading traces, and supplying them to scripts.

use super::{Json, from_json, refusal, to_json};
use crate::commands::script::Script;
use crate::commands::trace::address_map;
use crate::protocol::Problem;
use crate::trace::{Keep, Trace, TraceLine, TraceOptions, TraceReader, TraceStream, shelf};
use std::rc::Rc;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn trace_choices() -> Json {
    to_json(&TraceOptions::choices())
}

#[wasm_bindgen]
pub fn trace_lines(script: &str) -> Json {
    to_json(&TraceLine::all_in(script))
}

#[wasm_bindgen]
pub fn keep_only_traces(script: &str) {
    shelf::keep_only(script);
}

#[wasm_bindgen]
pub struct TraceFile {
    reader: TraceReader,
    trace: Option<Rc<Trace>>,
    /// The second reading, once it has begun.
    stream: Option<TraceStream>,
}

#[wasm_bindgen]
impl TraceFile {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, hold: Option<f64>) -> Result<TraceFile, Json> {
        let keep = hold.map_or(Keep::Records, |records| Keep::UpTo(records as u64));
        let reader = TraceReader::new(&from_json(options)?, keep).map_err(refusal)?;
        Ok(Self { reader, trace: None, stream: None })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Json> {
        match (&mut self.stream, &self.trace) {
            (Some(stream), _) => stream.push(bytes).map_err(refusal),
            (None, None) => self.reader.push(bytes).map_err(refusal),
            (None, Some(_)) => Err(misuse("The trace has been read to its end.")),
        }
    }

    pub fn finish(&mut self) -> Result<Json, Json> {
        match (self.stream.take(), &self.trace) {
            (Some(mut stream), _) => stream.finish().map_err(refusal)?,
            (None, None) => self.trace = Some(self.reader.finish().map_err(refusal)?),
            (None, Some(_)) => {}
        }
        Ok(to_json(&self.finished()?.summary))
    }

    pub fn preview(&self) -> Json {
        to_json(&self.reader.preview())
    }

    pub fn mapping(&self, scenario: &str) -> Result<String, Json> {
        let settings = Script::compile(&from_json(scenario)?).settings;
        Ok(address_map(self.finished()?, &settings, None, 0)
            .map_or_else(|problem| problem.cause, |map| map.describe()))
    }

    pub fn supply(&self, reference: &str) -> Result<(), Json> {
        shelf::supply(from_json(reference)?, self.finished()?.clone());
        Ok(())
    }

    pub fn rewind(&mut self) -> Result<(), Json> {
        let trace = self.finished()?;
        if !trace.streamed {
            return Err(misuse("The trace is held whole, so it needs no second reading."));
        }
        self.stream = Some(TraceStream::new(trace).map_err(refusal)?);
        Ok(())
    }
}

impl TraceFile {
    fn finished(&self) -> Result<&Rc<Trace>, Json> {
        self.trace.as_ref().ok_or_else(|| misuse("The trace has not been read to its end."))
    }
}

fn misuse(cause: &str) -> Json {
    refusal(Problem::new(
        cause,
        "Push the file's bytes, then finish; rewind only when a run is starved.",
    ))
}
