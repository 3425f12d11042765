<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Rules;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Constrain;
use Flow\ETL\Planning\Logical\Node\Validate;
use Flow\ETL\Planning\Logical\PlaceTracing;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Validator\StrictValidator;
use Flow\ETL\Values\SchemaValidator;

/**
 * The verbs of DataFrame that check rows.
 *
 * @internal
 */
trait CheckVerbs
{
    /** Names and types are checked at planning. A null in a column that must have none fails at its row. */
    public function match(Schema $schema, ?SchemaValidator $validator = null): DataFrame
    {
        return $this->then(new Validate($schema, $validator ?? new StrictValidator()));
    }

    /** Fails at the first row that violates a constraint, such as `constraint_unique()`. */
    public function constrain(Constraint $constraint, Constraint ...$constraints): DataFrame
    {
        return $this->then(new Constrain([$constraint, ...array_values($constraints)]));
    }

    /**
     * Keeps the rows for which every rule is true. The others go to `$rejects`, or else the first one throws.
     *
     * @param array<array-key, ScalarFunction> $rules what must hold, by the reason that a failing row gets
     */
    public function check(array $rules, ?Loader $rejects = null): DataFrame
    {
        $plan = $this->logical(Trigger::rows);
        $traced = PlaceTracing::of($plan);
        $nodes = Rules::nodes($rules, $rejects, $traced !== null, $this->budget('repartition'));

        return $this->planned(($traced ?? $plan)->then(...$nodes));
    }

    abstract private function then(Node $node): DataFrame;

    abstract private function logical(Trigger $trigger): LogicalPlan;

    abstract private function planned(LogicalPlan $plan): DataFrame;

    /** @param 'sort'|'join'|'groupBy'|'repartition' $verb */
    abstract private function budget(string $verb, ?AlgorithmBuilder $algorithm = null): Budget;
}
