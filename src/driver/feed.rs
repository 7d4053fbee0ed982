//! A learner on a user's own data.

use super::Session;
use crate::base::{Diagnostic, Result, Shape, Value, shortened};
use crate::learning::limit::{Datum, Progress, Run, Student};
use crate::logic::Relation;
use crate::syntax::{self, ast};

/// The most characters of a datum that an error repeats.
const QUOTED: usize = 80;
/// The non-breaking space, which is read as a space unless it is a letter of the domain.
const NO_BREAK: char = '\u{a0}';

/// A learner that is given one datum at a time. If it asks nothing, it needs constant memory.
pub struct Feed<'a> {
    session: &'a mut Session,
    student: Student,
    domain: Relation,
    run: Run,
}

impl Session {
    /// Starts the learner that an expression names.
    ///
    /// ```
    /// let mut session = foal::driver::Session::default();
    /// session.run(r#"
    ///     use numbers
    ///     family Upto(a: Nat) = { x: Nat | x <= a }
    ///     learner Greatest for Upto { memory m: Nat = 0  on datum x { when x >= m => m := x, guess x } }
    /// "#).unwrap();
    /// let mut feed = session.feed("Greatest").unwrap();
    /// let changes = ["7", "#", "42", "9"].map(|line| feed.line(line).unwrap());
    /// assert_eq!(changes, [true, false, true, false]);
    /// assert_eq!(feed.finish().progress.hypothesis.unwrap().to_string(), "42");
    /// ```
    pub fn feed(&mut self, learner: &str) -> Result<Feed<'_>> {
        let pupil = self.learner(learner)?;
        let student = Student::new(&mut self.solver, &pupil)?;
        let domain = self.solver.relation(&pupil.family().domain)?;
        let run = Run::new(&student, self.options.runs.trace);
        Ok(Feed { session: self, student, domain, run })
    }
}

impl Feed<'_> {
    /// Reads a literal, a bare word, or `#` for a pause, and tells whether the hypothesis changed.
    /// A blank line is skipped.
    pub fn line(&mut self, line: &str) -> Result<bool> {
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let datum = match line {
            "" => return Ok(false),
            "#" => None,
            _ if line.contains('\r') => {
                let error = Diagnostic::error("there is a carriage return within the line");
                return Err(error.hint("save the data with lines that end in LF or CRLF"));
            }
            _ => Some(self.parse(line)?),
        };
        self.datum(datum)
    }

    /// Does a round on a value or a pause, and tells whether the hypothesis changed.
    pub fn datum(&mut self, datum: Datum) -> Result<bool> {
        if let Some(value) = datum.as_ref().filter(|value| !self.domain.contains(value)) {
            return Err(self.outside(&value.to_string()));
        }
        self.run.step(&mut self.session.solver, &mut self.student, datum)
    }

    pub fn progress(&self) -> &Progress {
        self.student.progress()
    }

    /// The name of the family whose indices the hypotheses are.
    pub fn hypotheses(&self) -> &str {
        &self.run.hypotheses
    }

    pub fn finish(self) -> Run {
        Run { progress: self.student.progress().clone(), ..self.run }
    }

    fn parse(&self, line: &str) -> Result<Value> {
        // The line is in no source file, so its errors keep their words and lose their place.
        let placeless = |error: Diagnostic| error.reworded(error.message());
        let value = match self.domain.shape() {
            Shape::Word(alphabet)
                if line.contains(NO_BREAK) && alphabet.symbol(NO_BREAK.into()).is_none() =>
            {
                return self.parse(&line.replace(NO_BREAK, " "));
            }
            Shape::Word(_) => Some(Value::Word(syntax::parse_bare_word(line).map_err(placeless)?)),
            shape => literal(&syntax::parse_literal(line).map_err(placeless)?, shape),
        };
        value.ok_or_else(|| self.outside(line))
    }

    fn outside(&self, datum: &str) -> Diagnostic {
        let family = &self.student.pupil().family().name;
        Diagnostic::error(format!("{} is not in the domain of `{family}`", shortened(datum, QUOTED)))
            .hint(format!("`show Domain[{family}]` lists its first members"))
    }
}

/// The value that a literal writes, if it has the form of this shape.
fn literal(expression: &ast::Expr, shape: &Shape) -> Option<Value> {
    let parts = |written: &[ast::Expr], shapes: &[Shape]| {
        let values = written.iter().zip(shapes).map(|(part, shape)| literal(part, shape));
        values.collect::<Option<_>>().filter(|_| written.len() == shapes.len())
    };
    match (&expression.kind, shape) {
        (ast::ExprKind::Word(word), Shape::Word(_)) => Some(Value::Word(word.clone())),
        (ast::ExprKind::Integer(number), Shape::Len | Shape::Number(_)) => Some(Value::int(number.clone())),
        (ast::ExprKind::Bool(truth), Shape::Bool) => Some(Value::Bool(*truth)),
        (ast::ExprKind::Tuple(written), Shape::Tuple(shapes)) => parts(written, shapes).map(Value::Tuple),
        (ast::ExprKind::Set(written), Shape::Set(member, _)) => {
            let mut members: Vec<Value> =
                written.iter().map(|m| literal(m, member)).collect::<Option<_>>()?;
            members.sort_by(|a, b| member.compare(a, b));
            members.dedup();
            Some(Value::Set(members.into()))
        }
        (kind, Shape::Enum(shape)) => {
            let (head, written) = match kind {
                ast::ExprKind::Call(head, written) => (&head.kind, &written[..]),
                _ => (kind, &[][..]),
            };
            let ast::ExprKind::Name(name) = head else { return None };
            let constructor =
                shape.constructors.iter().position(|constructor| *constructor.name == **name)?;
            Some(Value::Enum(
                shape.clone(),
                constructor,
                parts(written, &shape.constructors[constructor].parts)?,
            ))
        }
        _ => None,
    }
}
