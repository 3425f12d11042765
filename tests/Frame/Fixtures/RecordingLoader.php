<?php

declare(strict_types=1);

namespace Flow\Tests\Frame\Fixtures;

use DomainException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\Closure;
use Flow\ETL\IO\Loader\Discardable;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/** Notes every call that a run makes. */
final class RecordingLoader implements Loader, Closure, Discardable
{
    public array $rows = [];
    public array $events = [];

    public function __construct(
        private readonly ?string $failsOn = null,
    ) {}

    public function load(Rows $rows, Backend $backend): void
    {
        if ($rows->isEmpty() || $this->failsOn === 'load') {
            throw new DomainException('load failed');
        }

        array_push($this->rows, ...$rows->toArray());
    }

    public function closure(Progress $progress): void
    {
        $this->note('closure');
    }

    public function discard(): void
    {
        $this->note('discard');
    }

    private function note(string $event): void
    {
        $this->events[] = $event;

        if ($this->failsOn === $event) {
            throw new DomainException("{$event} failed");
        }
    }
}
