<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Hash;

/** What `hash()` digests a value's text with. One of your own runs in PHP. */
interface Algorithm
{
    public function hash(string $value): string;
}
