<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * One run of a plan.
 *
 * @internal
 */
class Pipeline
{
    /**
     * @param string $plan JSON
     * @param ?Budget $budget that of the query; without it the run has one of its own
     * @param ?list<?object> $handles for the source and then each step, its planned extractor or loader if it has one
     */
    public static function start(
        string $plan,
        ?Budget $budget = null,
        ?array $handles = null,
        ?bool $profiled = null,
    ): Pipeline {}

    /** Works for about 10 ms at most, and returns an event in JSON. A request must be answered before the next poll. */
    public function poll(): string {}

    /** The batch that came with the last event. */
    public function takeRows(): ?Rows {}

    /** The text that came with the last `output` request. */
    public function takeBytes(): string {}

    /** @return array{int, int} the source's rows and bytes that native readers took */
    public function progress(): array {}

    /**
     * For the source and then each step of a profiled run.
     *
     * @return list<array{int, int, int, int}> rows given, nanoseconds of all threads, most bytes held, rows spilled
     */
    public function meters(): array {}

    /** @param ?string $value JSON */
    public function answer(
        ?Rows $rows = null,
        ?string $value = null,
        ?int $failure = null,
        ?string $bytes = null,
        ?KeyFilter $key_filter = null,
    ): void {}

    /** Stops the run and waits for its workers. */
    public function close(): void {}
}
