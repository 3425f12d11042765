<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** Keys that are unique together and never null, the most significant first. */
final class KeySet
{
    /** @var non-empty-list<Key> */
    public readonly array $keys;

    /** @internal */
    public function __construct(Key ...$keys)
    {
        $list = array_values($keys);
        $this->keys = $list === [] ? throw new InvalidArgumentException('A key set needs at least one key.') : $list;
    }
}
