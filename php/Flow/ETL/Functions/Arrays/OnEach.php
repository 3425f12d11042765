<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Json;

/**
 * Applies a function to every item of a container. The function sees one column, `element`, and none of the row's.
 *
 * @internal
 */
final class OnEach extends BuiltinFunction
{
    public function __construct(
        public readonly ScalarFunction $operand,
        public readonly ScalarFunction $function,
        public readonly bool $preserveKeys,
    ) {
        TypeErrors::requireNoExpand('onEach()', $function);
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $operand = Containers::require('onEach()', $this->operand);

        return new self($operand, Expressions::bind($this->function, self::schemaOf($operand)), $this->preserveKeys);
    }

    /** The items of all rows are evaluated as one batch. */
    public function evaluate(Batch $batch): array
    {
        $containers = $batch->map(
            $this,
            $batch->evaluate($this->operand),
            Containers::reader(Expressions::type($this->operand)),
        );
        $elements = array_merge(...array_map(static fn(?array $items): array => array_values(
            $items ?? [],
        ), $containers));
        $schema = self::schemaOf($this->operand);
        $column = $batch->backend->column($schema->get('element')->type(), $elements);
        $inner = new Batch(Rows::of($schema, [$column], count($elements)), $batch->backend);
        $values = $inner->evaluate($this->function);
        $keyed = !Expressions::type($this) instanceof ListType;
        $results = [];
        $start = 0;

        foreach ($containers as $row => $items) {
            $size = count($items ?? []);

            if (($start + $size) > $inner->count) {
                $batch->failAs($inner, $row);
                break;
            }

            $own = array_slice($values, $start, $size);
            $results[] = match (true) {
                $items === null => null,
                $keyed => array_combine(array_keys($items), $own),
                default => $own,
            };
            $start += $size;
        }

        return (
            Expressions::kind($this) === ColumnKind::Json ? $batch->map($this, $results, $this->toJson(...)) : $results
        );
    }

    public function canFail(): bool
    {
        return Containers::readerCanFail(Expressions::type($this->operand)) || Expressions::canFail($this->function);
    }

    public function deterministic(): bool
    {
        return $this->function->deterministic() && parent::deterministic();
    }

    public function returns(): Type
    {
        $type = Expressions::type($this->operand);

        return $this->nullWithOperands(match (true) {
            !$this->preserveKeys || $type instanceof ListType => new ListType($this->function->returns()),
            ColumnKind::of($type) === ColumnKind::Json => $type,
            default => new MapType(Containers::key($type), $this->function->returns()),
        });
    }

    /** The function is no child: its columns are not the frame's. */
    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->function, $this->preserveKeys);
    }

    public function toString(): string
    {
        return 'onEach(' . Expressions::print($this->operand) . ', ' . Expressions::print($this->function) . ')';
    }

    private static function schemaOf(ScalarFunction $container): Schema
    {
        return new Schema(new Definition('element', Containers::item(Expressions::type($container))));
    }

    private function toJson(mixed $items): string
    {
        return Json::encode(Physical::toValue(
            new MapType(new StringType(), $this->function->returns()),
            $items,
        ))->toString();
    }
}
