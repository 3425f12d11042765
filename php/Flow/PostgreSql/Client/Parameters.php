<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Client;

use BackedEnum;
use DateTimeInterface;
use Flow\PostgreSql\Exception\ClientException;
use Stringable;
use UnitEnum;

/**
 * PHP values as the text that PostgreSQL reads. The driver's own conversion would round floats, turn false into
 * the empty string and cut text at a zero byte.
 *
 * @internal
 */
final class Parameters
{
    /**
     * @param list<mixed> $values
     *
     * @return list<?string>
     */
    public static function texts(array $values): array
    {
        return array_map(
            static fn(int $index, mixed $value): ?string => self::text($value, $index + 1),
            array_keys($values),
            $values,
        );
    }

    public static function whole(string $text): string
    {
        return str_contains($text, "\0") ? throw ClientException::zeroByte() : $text;
    }

    private static function text(mixed $value, int $position): ?string
    {
        return match (true) {
            $value === null => null,
            is_bool($value) => $value ? 'true' : 'false',
            is_float($value) => is_finite($value) ? sprintf('%.*h', -1, $value) : var_export($value, true),
            is_int($value), is_string($value), $value instanceof Stringable => self::whole((string) $value),
            $value instanceof DateTimeInterface => $value->format('Y-m-d H:i:s.uP'),
            $value instanceof BackedEnum => self::whole((string) $value->value),
            $value instanceof UnitEnum => $value->name,
            is_array($value) && array_is_list($value) => '{'
                . implode(',', array_map(static fn(mixed $item): string => self::item($item, $position), $value))
                . '}',
            default => throw ClientException::unsupportedParameter($position, $value),
        };
    }

    private static function item(mixed $item, int $position): string
    {
        $text = self::text($item, $position);

        return $text === null || is_array($item) ? $text ?? 'NULL' : '"' . addcslashes($text, '"\\') . '"';
    }
}
