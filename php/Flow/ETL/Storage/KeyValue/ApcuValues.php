<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\KeyValue;

/** @internal */
final class ApcuValues implements Values
{
    public function get(string $name): ?string
    {
        /** @var mixed $value */
        $value = apcu_fetch($name);

        return is_string($value) ? $value : null;
    }

    public function has(string $name): bool
    {
        return apcu_exists($name) === true;
    }

    public function set(string $name, string $bytes): bool
    {
        return apcu_store($name, $bytes) === true;
    }

    public function delete(string $name): void
    {
        apcu_delete($name);
    }
}
