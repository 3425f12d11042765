<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

/** Lets work that moves no rows, such as a commit, show that the run is alive. */
final class Progress
{
    /** @param null|\Closure(): void $listener */
    public function __construct(
        private readonly ?\Closure $listener = null,
    ) {}

    public function tick(): void
    {
        if ($this->listener !== null) {
            ($this->listener)();
        }
    }
}
