<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\KeyValue;

/**
 * Byte strings by name, in a place that may drop any of them at any time.
 *
 * @internal
 */
interface Values
{
    public function get(string $name): ?string;

    public function has(string $name): bool;

    /** False if the value was not taken. */
    public function set(string $name, string $bytes): bool;

    public function delete(string $name): void;
}
