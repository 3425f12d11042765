<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

interface RandomValueGenerator
{
    /** Both ends are included. */
    public function int(int $min, int $max): int;

    public function string(int $length): string;
}
