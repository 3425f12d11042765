<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Identity;

interface RandomValueGenerator
{
    public function string(int $length): string;
}
