<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\Types\Nesting;
use Flow\Types\Type;
use Flow\Types\Types;

/**
 * An expression that the library has built, with the methods that build a larger one from it. Only the library extends
 * this class: a function of your own implements ScalarFunction.
 */
abstract class BuiltinFunction implements ScalarFunction
{
    use ScalarFunctionChain;

    /** How many levels of functions are below this one. */
    protected int $depth = 0;

    /**
     * Physical values for at least `$batch->count` rows. A bad row is reported to the batch, never thrown, which lowers
     * that count: read it only after evaluating the operands.
     *
     * @internal
     * @return list<mixed>
     */
    abstract public function evaluate(Batch $batch): array;

    /**
     * Called once the children are bound: checks their types and returns what will run, with casts in place.
     *
     * @internal
     */
    public function settle(): ScalarFunction
    {
        return $this;
    }

    /**
     * Whether some row can make this very node fail. The optimizer keeps such a node behind what guards it.
     *
     * @internal
     */
    public function canFail(): bool
    {
        return false;
    }

    public function toString(): string
    {
        return Expressions::printAsCall($this);
    }

    final public function eval(Rows $rows, Backend $backend): Column
    {
        $function = Expressions::bind($this, $rows->schema());
        $batch = new Batch($rows, $backend);
        $values = $batch->evaluate($function);
        $failure = $batch->failure(0);

        return $failure === null ? $backend->column(Types::bare($function->returns()), $values) : throw $failure;
    }

    public function resolved(): bool
    {
        foreach ($this->children() as $child) {
            if (!$child->resolved()) {
                return false;
            }
        }

        return true;
    }

    public function deterministic(): bool
    {
        foreach ($this->children() as $child) {
            if (!$child->deterministic()) {
                return false;
            }
        }

        return true;
    }

    /** The constructor of a function with operands ends with this: a tree too deep to free must never be built. */
    final protected function nest(bool $isLevel = true): void
    {
        /** @var list<int> $depths */
        $depths = array_column($this->children(), 'depth');
        $this->depth = Nesting::checkExpression(max([0, ...$depths]) + (int) $isLevel);
    }

    /** The type, made optional if an operand can be null. */
    final protected function nullWithOperands(Type $type): Type
    {
        foreach ($this->children() as $child) {
            if (Expressions::isNullable($child)) {
                return Types::optional($type);
            }
        }

        return $type;
    }
}
