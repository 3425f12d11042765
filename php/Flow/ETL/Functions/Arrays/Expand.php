<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Native\StringType;

/**
 * Stands for each element of a container in turn. The step that holds it emits a row for every one.
 *
 * @internal
 */
final class Expand extends BuiltinFunction
{
    public function __construct(
        public readonly ScalarFunction $operand,
        public readonly ArrayExpand $mode = ArrayExpand::VALUES,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        TypeErrors::requireNoExpand('another expand()', $this->operand);

        return new self(Containers::require('expand()', $this->operand), $this->mode);
    }

    /**
     * The physical elements of each row before the first failure; null where the container is null.
     *
     * @internal
     * @return list<?list<mixed>>
     */
    public function elements(Batch $batch): array
    {
        $type = Expressions::type($this->operand);
        $read = Containers::reader($type);
        $textKeys = Containers::key($type) instanceof StringType;

        return $batch->map($this, $batch->evaluate($this->operand), function (mixed $container) use (
            $read,
            $textKeys,
        ): array {
            $items = $read($container);

            return match ($this->mode) {
                ArrayExpand::VALUES => array_values($items),
                ArrayExpand::KEYS => $textKeys ? array_map(strval(...), array_keys($items)) : array_keys($items),
                ArrayExpand::BOTH => array_chunk($items, 1, preserve_keys: true),
            };
        });
    }

    public function evaluate(Batch $batch): array
    {
        throw new InvalidLogicException('expand() changes the number of rows, so it works only in withColumn().');
    }

    public function canFail(): bool
    {
        return Containers::readerCanFail(Expressions::type($this->operand));
    }

    /** The type of one element. */
    public function returns(): Type
    {
        $type = Expressions::type($this->operand);

        return match ($this->mode) {
            ArrayExpand::VALUES => Containers::item($type),
            ArrayExpand::KEYS => Containers::key($type),
            ArrayExpand::BOTH => new MapType(Containers::key($type), Containers::item($type)),
        };
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->mode);
    }
}
