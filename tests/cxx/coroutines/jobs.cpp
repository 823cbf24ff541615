/* SPDX-License-Identifier: MIT */
/* Ten coroutines, each suspended inside its span while other work is timed, and a helper thread. */
#include <prof.h>

#include <coroutine>
#include <thread>
#include <vector>

struct task {
	struct promise_type {
		task get_return_object()
		{
			return {};
		}
		std::suspend_never initial_suspend()
		{
			return {};
		}
		std::suspend_never final_suspend() noexcept
		{
			return {};
		}
		void return_void()
		{
		}
		void unhandled_exception()
		{
		}
	};
};

static std::vector<std::coroutine_handle<>> waiting;

struct wait_for_turn : std::suspend_always {
	void await_suspend(std::coroutine_handle<> job)
	{
		waiting.push_back(job);
	}
};

static task job()
{
	prof_span_t span;

	prof_span_begin("job", &span);
	co_await wait_for_turn{};
	prof_span_end(&span);
}

int main()
{
	PROF_SCOPE("server");

	for (int i = 0; i < 10; i++)
		job();
	std::thread([place = prof_get_place()] {
		prof_set_place(place);
		PROF_SCOPE("other work");
		PROF_FLOPS(3);
		for (auto each : waiting)
			each.resume();
	}).join();
}
