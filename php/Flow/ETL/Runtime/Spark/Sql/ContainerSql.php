<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Arrays\KeyPath;
use Flow\ETL\Functions\Arrays\OnEach;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Lists and structures.
 *
 * @internal
 */
final class ContainerSql implements Family
{
    public function names(): array
    {
        return ['structure', 'list', 'Field', 'arrayGet', 'arrayFilter', 'OnEach', 'size', 'isEmpty'];
    }

    public function of(Operands $call): string
    {
        $function = $call->function;

        return match (true) {
            $function instanceof Field => self::field($call->at(0), $call->type(0), $function->position),
            $function instanceof OnEach => self::each($function, $call),
            default => match ($call->name()) {
                'structure' => "CAST(struct({$call->listed()}) AS {$call->result()})",
                'list' => "array({$call->listed()})",
                'arrayGet' => self::path($call),
                'arrayFilter' => $call->kind(0) === ColumnKind::List && $call->kind(1) === ColumnKind::Null
                    ? "filter({$call->at(0)}, item -> item IS NOT NULL)"
                    : throw $call->refusal('of anything but the nulls of a list'),
                default => self::size($call),
            },
        };
    }

    public static function field(string $structure, Type $type, int $position): string
    {
        $names = $type instanceof StructureType
            ? array_keys($type->elements())
            : throw new Unsendable('it is no structure');

        return "({$structure})." . Identifier::quote((string) $names[$position]);
    }

    private static function each(OnEach $each, Operands $call): string
    {
        $list = $call->type(0);

        if (!$list instanceof ListType) {
            throw $call->refusal('of anything but a list');
        }

        $scope = new Scope(new Schema(new Definition('element', $list->element())), ['item'], $call->arguments);

        return "transform({$call->at(0)}, item -> " . ScalarSql::of($each->function, $scope) . ')';
    }

    private static function path(Operands $call): string
    {
        [$sql, $type] = [$call->at(0), $call->type(0)];
        $path = new KeyPath((string) $call->option('path'));

        foreach ($path->keys as $step => $key) {
            if ($type instanceof StructureType && array_key_exists($key, $type->elements())) {
                [$sql, $type] = ["({$sql})." . Identifier::quote($key), Types::bare($type->elements()[$key])];
            } elseif (
                $type instanceof ListType
                && $path->optional[$step]
                && preg_match('/^(?:0|[1-9]\d{0,8})$/D', $key) === 1
            ) {
                [$sql, $type] = [
                    "get({$sql}, int({$call->arguments->add((int) $key)}))",
                    Types::bare($type->element()),
                ];
            } else {
                throw $call->refusal('with a key that may be missing');
            }
        }

        return $sql;
    }

    private static function size(Operands $call): string
    {
        $isEmpty = $call->name() === 'isEmpty';

        return match ($call->kind(0)) {
            ColumnKind::List => $isEmpty ? "(array_size({$call->at(0)}) = 0)" : "bigint(array_size({$call->at(0)}))",
            ColumnKind::String => $isEmpty ? "({$call->at(0)} = '')" : TextSql::length($call->at(0)),
            default => throw $call->refusal('of anything but text or a list'),
        };
    }
}
