<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Closure as Callback;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use ReflectionFunction;

/** Calls back with each row if the callback's first parameter is declared as `array`, and otherwise with each batch. */
final class CallableLoader implements Loader
{
    private readonly Callback $callback;
    private readonly bool $takesRows;

    /** @param callable(array<array-key, mixed>): mixed|callable(Rows): mixed $callable */
    public function __construct(callable $callable)
    {
        $this->callback = $callable(...);
        $first = (new ReflectionFunction($this->callback))->getParameters()[0] ?? null;
        $this->takesRows = ltrim((string) $first?->getType(), '?') === 'array';
    }

    public function load(Rows $rows, Backend $backend): void
    {
        foreach ($this->takesRows ? $rows->toArray() : [$rows] as $argument) {
            ($this->callback)($argument);
        }
    }
}
