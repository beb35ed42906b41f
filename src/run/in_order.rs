//! Tasks whose results must be handed over in order, in bounded memory.
//!
//! Working in rounds would be simpler, but every worker would wait at the end of each. Here, each
//! result that is handed over makes room for one more task, and a worker that finds no room leaves
//! instead of blocking. A worker takes the lock once for each task, and allocates nothing under it.

use std::collections::VecDeque;
use std::iter::Fuse;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use rayon::ScopeFifo;

use super::Crew;
use crate::cancel::Stoppable;

/// Until there is that much room, each result makes room for this many more tasks.
const START_UP: usize = 8;

struct Pipeline<I, W, A, R, B> {
    work: W,
    workers: usize,
    state: Mutex<State<I, A, R, B>>,
}

struct State<I, A, R, B> {
    tasks: Fuse<I>,
    /// A place for the result of each task that is begun and not yet handed over.
    ahead: VecDeque<Option<R>>,
    /// The number of the task in the first place.
    first: usize,
    /// How many more tasks may be begun now.
    room: usize,
    /// It is absent while a worker is calling it, and once it has broken off.
    accept: Option<A>,
    flow: ControlFlow<B>,
    /// The workers that are not taking tasks.
    idle: usize,
}

impl Crew<'_> {
    /// The tasks for each worker that may be begun and not yet handed over. With fewer, the workers
    /// would often run out of room behind one slow task at the front.
    pub const AHEAD_PER_WORKER: usize = 14;

    /// Hands each task's result to `accept`, in order, until that breaks off. A slow `accept` holds
    /// the workers back. It starts with one task, so that the first result comes at once.
    pub fn in_order<T, R: Send, B: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Stoppable<R> + Sync,
        accept: impl FnMut(R) -> ControlFlow<B> + Send,
    ) -> Stoppable<ControlFlow<B>> {
        let workers = self.size();
        let state = Mutex::new(State {
            tasks: tasks.fuse(),
            ahead: VecDeque::with_capacity(Crew::AHEAD_PER_WORKER * workers),
            first: 0,
            room: 1,
            accept: Some(accept),
            flow: ControlFlow::Continue(()),
            idle: workers - 1,
        });
        let pipeline = Pipeline { work: |task| self.attend(|| work(task)), workers, state };
        rayon::scope_fifo(|scope| pipeline.take_tasks(scope));
        match pipeline.state.into_inner().expect("a worker panicked").flow {
            ControlFlow::Continue(()) => self.cancel.check().map(ControlFlow::Continue),
            broken_off => Ok(broken_off),
        }
    }
}

impl<I, W, A, R: Send, B: Send> Pipeline<I, W, A, R, B>
where
    I: Iterator + Send,
    W: Fn(I::Item) -> Stoppable<R> + Sync,
    A: FnMut(R) -> ControlFlow<B> + Send,
{
    fn lock(&self) -> MutexGuard<'_, State<I, A, R, B>> {
        self.state.lock().expect("a worker panicked")
    }

    fn take_tasks<'s>(&'s self, scope: &ScopeFifo<'s>) {
        let mut state = self.lock();
        while state.room > 0 && state.flow.is_continue() {
            let Some(task) = state.tasks.next() else { return };
            let number = state.first + state.ahead.len();
            state.ahead.push_back(None);
            state.room -= 1;
            drop(state);
            // Only a cancelled task fails.
            let Ok(result) = (self.work)(task) else { return };
            state = self.lock();
            let place = number - state.first;
            state.ahead[place] = Some(result);
            state = self.hand_over(state, scope);
        }
        state.idle += 1;
    }

    /// Hands over all the results whose turn has come, unless another worker is doing that.
    fn hand_over<'s>(
        &'s self,
        mut state: MutexGuard<'s, State<I, A, R, B>>,
        scope: &ScopeFifo<'s>,
    ) -> MutexGuard<'s, State<I, A, R, B>> {
        let most_ahead = Crew::AHEAD_PER_WORKER * self.workers;
        while let Some(Some(_)) = state.ahead.front()
            && let Some(mut accept) = state.accept.take()
        {
            let ready: [_; Crew::AHEAD_PER_WORKER] =
                std::array::from_fn(|_| state.ahead.pop_front_if(|one| one.is_some()).flatten());
            let count = ready.iter().flatten().count();
            state.first += count;
            // Waking a worker takes a while, so they are called back only once there is much room.
            let called =
                if state.room >= state.ahead.len() { state.idle.min(state.room) } else { 0 };
            state.idle -= called;
            drop(state);
            (0..called).for_each(|_| scope.spawn_fifo(|scope| self.take_tasks(scope)));
            let flow = ready.into_iter().flatten().try_for_each(&mut accept);
            state = self.lock();
            (state.accept, state.flow) = (flow.is_continue().then_some(accept), flow);
            state.room = (state.room + START_UP * count).min(most_ahead - state.ahead.len());
        }
        state
    }
}
