<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Throwable;
use WeakMap;

/**
 * Which step each failure at a row came from. An exception that held its step would keep the whole plan alive.
 *
 * @internal
 */
final class Culprits
{
    /** @var ?WeakMap<Throwable, int> */
    private static ?WeakMap $steps = null;

    /**
     * @template T of Throwable
     * @param T $failure
     * @return T
     */
    public static function note(Throwable $failure, Step $step): Throwable
    {
        self::$steps ??= new WeakMap();
        self::$steps[$failure] = spl_object_id($step);

        return $failure;
    }

    public static function is(object $step, Throwable $failure): bool
    {
        return (self::$steps[$failure] ?? null) === spl_object_id($step);
    }

    /** So that an outer run, whose steps may take the same ids, does not look again. */
    public static function forget(Throwable $failure): void
    {
        self::$steps?->offsetUnset($failure);
    }
}
