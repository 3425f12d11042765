<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Arrays\Expand;
use Flow\ETL\Functions\Arrays\KeyPath;
use Flow\ETL\Functions\Arrays\OnEach;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Picks the kernels of the functions of lists, maps, structures and json.
 *
 * @internal
 */
final class ContainerEncoder
{
    /** Two values of these kinds are the same to PHP just when they are to the engine. */
    private const EXACT = [
        ColumnKind::String,
        ColumnKind::Integer,
        ColumnKind::Boolean,
        ColumnKind::Date,
        ColumnKind::DateTime,
    ];

    /** @return !Shape::Expr|null */
    public static function encode(RowFunction $function, Operands $operands): ?array
    {
        [$type, $result] = [$operands->type(0), Expressions::type($function)];
        [$isList, $isMap] = [$type instanceof ListType, $type instanceof MapType];
        $keepsType = Types::equal($type, $result);

        return match ($function->name) {
            'arrayGet' => self::get($type, new KeyPath((string) $function->options['path']), $operands->at(0)),
            'size' => $isList || $isMap ? ['nested' => ['size', $operands->at(0)]] : null,
            'isEmpty' => $isList || $isMap
                ? ['compare' => ['equal', ['nested' => ['size', $operands->at(0)]], LiteralEncoder::constant(0)]]
                : null,
            'arrayKeys' => $isMap ? ['nested' => ['keys', $operands->at(0)]] : null,
            'arrayValues' => $result instanceof ListType ? self::values($type, $operands->at(0)) : null,
            'contains' => self::search(
                ['contains' => ['null_is_unknown' => false]],
                $type,
                $operands->type(1),
                $operands->all(),
            ),
            'arrayKeep', 'arrayFilter' => self::search(
                ['sift' => ['keeps_same' => $function->name === 'arrayKeep']],
                $type,
                $operands->type(1),
                $operands->all(),
            ),
            'arrayReverse' => $isList && $keepsType ? ['lists' => ['reverse', $operands->all()]] : null,
            'arrayMerge' => $isList && $keepsType && Types::equal($type, $operands->type(1))
                ? ['lists' => ['merge', $operands->all()]]
                : null,
            'arraySort' => $isList && $keepsType ? self::sort($function, $operands) : null,
            'select', 'arrayGetCollection' => self::select($function, $type, $operands->at(0)),
            default => null,
        };
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null all that an expansion stands for in a row, as a list
     */
    public static function elements(Expand $expand, array $operand): ?array
    {
        $type = Expressions::type($expand->operand);

        return match ($expand->mode) {
            ArrayExpand::VALUES => self::values($type, $operand),
            ArrayExpand::KEYS => $type instanceof MapType ? ['nested' => ['keys', $operand]] : null,
            ArrayExpand::BOTH => null,
        };
    }

    /**
     * @param !Shape::Expr $function of the one column `element`
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    public static function each(OnEach $each, array $function, array $operand): ?array
    {
        $type = Expressions::type($each->operand);
        $items = $type instanceof MapType && $each->preserveKeys ? $operand : self::values($type, $operand);

        return $items === null ? null : ['each' => [$function, $items]];
    }

    /**
     * @param !Shape::Lists $kernel
     * @param list<!Shape::Expr> $operands the list, and what is sought in it
     *
     * @return !Shape::Expr|null
     */
    public static function search(string|array $kernel, Type $list, Type $sought, array $operands): ?array
    {
        $kind = $list instanceof ListType ? ColumnKind::of($list->element()) : null;

        $wanted = ColumnKind::of($sought);

        return (
            $kind === ColumnKind::Structure
            && $wanted === ColumnKind::Null
            || in_array($kind, self::EXACT, true) && in_array($wanted, [$kind, ColumnKind::Null], true)
                ? ['lists' => [$kernel, $operands]]
                : null
        );
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    private static function values(Type $type, array $operand): ?array
    {
        return match (true) {
            $type instanceof ListType => $operand,
            $type instanceof MapType => ['nested' => ['values', $operand]],
            default => null,
        };
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null null for a path that leads nowhere
     */
    private static function get(Type $type, KeyPath $path, array $operand): ?array
    {
        foreach ($path->keys as $step => $key) {
            if (ColumnKind::of($type) === ColumnKind::Json) {
                $steps = array_map(
                    static fn(string $key, bool $optional): array => [base64_encode($key), $optional],
                    $path->keys,
                    $path->optional,
                );

                return JsonEncoder::read(['get' => array_slice($steps, $step)], $operand);
            }

            [$fields, $optional] = [$type instanceof StructureType ? $type->elements() : [], $path->optional[$step]];
            $member = $type instanceof MapType ? $type->members[$key] ?? null : null;
            $kernel = match (true) {
                isset($fields[$key]) => ['field' => array_flip(array_keys($fields))[$key]],
                $type instanceof MapType => ['entry' => [
                    'key' => base64_encode($key),
                    'optional' => $optional || $member !== null,
                ]],
                $type instanceof ListType && preg_match('/^(0|[1-9]\d{0,8})$/D', $key) === 1 => ['item' => [
                    'position' => (int) $key,
                    'optional' => $optional,
                ]],
                default => null,
            };

            if ($kernel === null) {
                return null;
            }

            $operand = ['nested' => [$kernel, $operand]];
            $stored = Types::bare($fields[$key] ?? Containers::item($type));
            $type = Types::bare($member ?? $stored);

            if (!Types::equal($type, $stored)) {
                return null;
            }
        }

        return $operand;
    }

    /** @return !Shape::Expr|null */
    private static function sort(RowFunction $function, Operands $operands): ?array
    {
        $descending = ['sort' => false, 'rsort' => true][(string) $function->options['order']] ?? null;
        $kind = ColumnKind::of(Containers::item($operands->type(0)));

        return (
            $descending !== null
            && $operands->constant(1) === SORT_REGULAR
            && $operands->constant(2) !== null
            && in_array($kind, [ColumnKind::Integer, ColumnKind::Float, ColumnKind::String], true)
                ? ['lists' => [['sort' => ['descending' => $descending]], [$operands->at(0)]]]
                : null
        );
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    private static function select(RowFunction $function, Type $from, array $operand): ?array
    {
        /** @var ?list<string> $keys */
        $keys = $function->options['keys'] ?? null;
        $to = Expressions::type($function);
        $isEach = $from instanceof ListType && $to instanceof ListType;
        [$from, $to] = $isEach
            ? [Types::bare(Containers::item($from)), Types::bare(Containers::item($to))]
            : [$from, $to];

        return match (true) {
            $keys === null || !$from instanceof StructureType || !$to instanceof StructureType => null,
            $isEach => ['each' => [CastEncoder::project($from, $keys, $to, ['column' => 0]), $operand]],
            default => CastEncoder::project($from, $keys, $to, $operand),
        };
    }
}
