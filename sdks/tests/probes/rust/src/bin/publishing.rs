use hookonce::{approve, block, run, Access, OnError};

fn main() {
    run(OnError::Block, |event| {
        let (Some(programs), Some(touched)) = (&event.programs, &event.touched) else {
            return Ok(block("NOT-KNOWN"));
        };
        if programs.iter().any(|program| program.name == "npm" && program.argv.iter().any(|word| word == "publish")) {
            return Ok(block("NO-PUBLISHING"));
        }
        let mut written = touched.iter().filter(|file| file.is_certain && file.access == Access::Write);
        Ok(if written.any(|file| file.path.ends_with("uv.lock")) { block("NO-WRITING") } else { approve() })
    })
}
