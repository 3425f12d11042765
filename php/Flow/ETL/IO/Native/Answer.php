<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\Values\Rows;
use Flow\Native\KeyFilter;
use Throwable;

/** @internal */
final class Answer
{
    /** @param ?Throwable $failure what went wrong after the rows */
    public function __construct(
        public readonly ?Rows $rows = null,
        public readonly mixed $value = null,
        public readonly ?Throwable $failure = null,
        public readonly string $bytes = '',
        public readonly ?KeyFilter $keyFilter = null,
    ) {}
}
