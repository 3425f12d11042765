<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;

/**
 * Picks the kernels that read and write the JSON in cells.
 *
 * @internal
 */
final class JsonEncoder
{
    private const FLAGS =
        JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION;
    private const WRITTEN = [
        ColumnKind::Boolean,
        ColumnKind::Integer,
        ColumnKind::Float,
        ColumnKind::Decimal,
        ColumnKind::String,
    ];

    /** @var list<ColumnKind> */
    private const READ = [...self::WRITTEN, ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Uuid];

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    public static function cast(Type $from, Type $to, array $operand): ?array
    {
        [$source, $target] = [ColumnKind::of($from), ColumnKind::of($to)];

        return match (true) {
            $source === ColumnKind::String && $target === ColumnKind::Json => ['json' => ['check', $operand]],
            ($source === ColumnKind::String || $source === ColumnKind::Json) && $target->isNested() => self::holdsOnly(
                self::READ,
                $to,
            )
                    ? self::read(['read' => NativeType::describe($to)], $operand)
                    : null,
            $source->isNested() && ($to instanceof StringType || $target === ColumnKind::Json) => self::write(
                $from,
                JSON_PRESERVE_ZERO_FRACTION,
                $operand,
            ),
            default => null,
        };
    }

    /**
     * @param !Shape::Json $kernel
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr
     */
    public static function read(string|array $kernel, array $operand): array
    {
        // Reading checks the text too.
        $inner = $operand['json'] ?? null;

        return ['json' => [$kernel, $inner !== null && $inner[0] === 'check' ? $inner[1] : $operand]];
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    public static function write(Type $type, mixed $flags, array $operand): ?array
    {
        if (!is_int($flags) || ($flags & ~self::FLAGS) !== 0 || !self::holdsOnly(self::WRITTEN, $type)) {
            return null;
        }

        return [
            'json_encode' => [
                [
                    'type' => NativeType::describe($type),
                    'escapes' => [
                        'slashes' => ($flags & JSON_UNESCAPED_SLASHES) === 0,
                        'unicode' => ($flags & JSON_UNESCAPED_UNICODE) === 0,
                    ],
                    'keeps_zero_fraction' => ($flags & JSON_PRESERVE_ZERO_FRACTION) !== 0,
                ],
                $operand,
            ],
        ];
    }

    /** @param list<ColumnKind> $kinds */
    private static function holdsOnly(array $kinds, Type $type): bool
    {
        $type = Types::bare($type);

        return match (true) {
            $type instanceof ListType => self::holdsOnly($kinds, $type->element()),
            $type instanceof MapType => $type->key() instanceof StringType && self::holdsOnly($kinds, $type->value()),
            $type instanceof StructureType => !array_is_list($type->elements())
                && mb_check_encoding(implode(',', array_keys($type->elements())), 'UTF-8')
                && array_filter($type->elements(), static fn(Type $field): bool => !self::holdsOnly($kinds, $field))
                    === [],
            $type instanceof NumericStringType,
            $type instanceof DateTimeType && $type->zone() !== Temporal::utc(),
                => false,
            default => in_array(ColumnKind::of($type), $kinds, true),
        };
    }
}
