<?php

declare(strict_types=1);

namespace Flow\Tests\Parity\User;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/** A user's loader: it notes each batch and how the run ended, and may refuse every batch. */
final class Recorder implements Loader, Loader\Closure, Loader\Discardable
{
    private array $events = [];

    public function __construct(
        private readonly bool $refuses,
    ) {}

    public function load(Rows $rows, Backend $backend): void
    {
        $this->events[] = $this->refuses ? throw new RuntimeException('The loader is full.') : $rows->toArray();
    }

    public function closure(Progress $progress): void
    {
        $this->events[] = 'closed';
    }

    public function discard(): void
    {
        $this->events[] = 'discarded';
    }

    /** What happened since the last call. */
    public function take(): array
    {
        [$events, $this->events] = [$this->events, []];

        return $events;
    }
}
