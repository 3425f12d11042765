<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Exception;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Planning\Physical\PhysicalPlan;

/**
 * A verb that stands for other nodes, which depend on the columns of its inputs. Opening a plan puts those in its
 * place, so neither the optimizer nor an engine meets it.
 *
 * @internal
 */
abstract class Shorthand implements Source
{
    /** @param non-empty-list<LogicalPlan> $inputs opened, so their schemas can be asked for */
    abstract public function expand(array $inputs): LogicalPlan;

    /** Whether it passes on every row with all its columns, whichever those are. */
    public function takesAnyColumns(): bool
    {
        return false;
    }

    /** @param list<LogicalPlan> $inputs */
    final public function expanded(array $inputs): LogicalPlan
    {
        assert($inputs !== [], 'Only a read has no input.');

        try {
            $plan = $this->expand($inputs)->expanded();
            $plan->schema();

            return $plan;
        } catch (Exception $failure) {
            throw Blame::on($this, $failure);
        }
    }

    final public function bind(array $inputs): PhysicalPlan
    {
        throw new InvalidLogicException('A plan has to be opened before it is bound.');
    }
}
