<?php

declare(strict_types=1);

namespace Flow\Tests\Api\Fixtures;

/** @internal */
abstract class Basin
{
    public function fill(int|float|null $litres = 1.0): static
    {
        return $this;
    }
}
