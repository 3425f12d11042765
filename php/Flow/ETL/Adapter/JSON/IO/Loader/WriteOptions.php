<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use DateTimeInterface;

/** @internal */
final readonly class WriteOptions
{
    /** @param int $flags those of json_encode() */
    public function __construct(
        public int $flags = JSON_THROW_ON_ERROR,
        public string $dateTimeFormat = DateTimeInterface::ATOM,
        public string $dateFormat = 'Y-m-d',
    ) {}

    public function has(int $flag): bool
    {
        return ($this->flags & $flag) !== 0;
    }
}
