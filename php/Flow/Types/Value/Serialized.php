<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use Exception;
use Flow\Types\Type\Logical\MarkupType;

/** @internal `serialize()` with every digit of a float, and also for XML and HTML. */
final class Serialized
{
    public static function of(mixed $value): string
    {
        return Floats::unrounded(static function () use ($value): string {
            try {
                return serialize($value);
            } catch (Exception) {
                return serialize(self::withoutNodes($value));
            }
        });
    }

    private static function withoutNodes(mixed $value): mixed
    {
        $type = is_object($value) ? MarkupType::of($value) : null;

        return match (true) {
            is_array($value) => array_map(self::withoutNodes(...), $value),
            is_object($value) && $type !== null => new StoredMarkup($type, Markup::text($value)),
            default => $value,
        };
    }
}
