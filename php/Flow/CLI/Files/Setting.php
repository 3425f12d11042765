<?php

declare(strict_types=1);

namespace Flow\CLI\Files;

use Closure;

/** @internal An option that is not given leaves the library its default, or its detection. */
final class Setting
{
    /**
     * @template T
     * @param ?T $value
     * @param Closure(T): mixed $set
     */
    public static function apply(mixed $value, Closure $set): void
    {
        if ($value !== null) {
            $set($value);
        }
    }
}
