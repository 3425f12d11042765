<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

interface RandomValueGenerator
{
    public function string(int $length): string;
}
