<?php

declare(strict_types=1);

namespace Flow\Tests\Interop;

use DateTimeImmutable;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Types;

use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_structure;

/** Types and values as columns.py spells them in JSON. */
final class Spelling
{
    private const DATETIME = 'Y-m-d\TH:i:s.u';

    public static function type(array $kind): Type
    {
        $optional = static fn(array $inner): Type => type_optional(self::type($inner));

        return match ($kind[0]) {
            'decimal' => type_decimal($kind[1], $kind[2]),
            'list' => type_list($optional($kind[1])),
            'map' => type_map(self::type($kind[1]), $optional($kind[2])),
            'structure' => type_structure(array_map($optional, $kind[1])),
            default => ("Flow\\Types\\DSL\\type_{$kind[0]}")(),
        };
    }

    public static function kind(Type $type): array
    {
        $type = Types::bare($type);
        $name = ColumnKind::of($type)->value;

        return match ($name) {
            'decimal' => [$name, $type->precision, $type->scale],
            'list' => [$name, self::kind($type->element())],
            'map' => [$name, self::kind($type->key()), self::kind($type->value())],
            'structure' => [$name, array_map(self::kind(...), $type->elements())],
            default => [$name],
        };
    }

    public static function read(array $kind, mixed $value): mixed
    {
        return match ($value === null ? null : $kind[0]) {
            'float' => unpack('E', hex2bin($value))[1],
            'binary' => hex2bin($value),
            'date', 'datetime' => new DateTimeImmutable("{$value} UTC"),
            'time', 'uuid', 'json' => self::type($kind)->cast($value),
            'list' => array_map(static fn($item) => self::read($kind[1], $item), $value),
            'map' => array_map(static fn($item) => self::read($kind[2], $item), array_column($value, 1, 0)),
            'structure' => array_combine(array_keys($kind[1]), array_map(self::read(...), $kind[1], $value)),
            default => $value,
        };
    }

    public static function write(array $kind, mixed $value): mixed
    {
        return match ($value === null ? null : $kind[0]) {
            'float' => is_nan($value) ? '7ff8000000000000' : bin2hex(pack('E', $value)),
            'binary' => bin2hex($value),
            'date' => $value->format('Y-m-d'),
            'datetime' => $value->format(self::DATETIME),
            'time' => $value->format('%H:%I:%S.%F'),
            'uuid', 'json' => $value->toString(),
            'list' => array_map(static fn($item) => self::write($kind[1], $item), $value),
            'map' => array_map(static fn($key) => [
                $kind[1] === ['string'] ? (string) $key : $key,
                self::write($kind[2], $value[$key]),
            ], array_keys($value)),
            'structure' => array_combine(array_keys($kind[1]), array_map(self::write(...), $kind[1], $value)),
            default => $value,
        };
    }
}
