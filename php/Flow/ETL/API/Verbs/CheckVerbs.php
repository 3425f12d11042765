<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Closure;
use Flow\ETL\API\Arguments;
use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Rules;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Lowering\PathVerbs;
use Flow\ETL\Planning\Logical\Node;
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
    /**
     * Names and types are checked at planning. A null in a column that must have none fails at its row.
     *
     * @param Schema $schema
     * @param ?SchemaValidator $validator
     */
    public function match(mixed $schema, mixed $validator = null): DataFrame
    {
        Arguments::expect('match', $schema, Schema::class);
        Arguments::expect('match', $validator, SchemaValidator::class, 'null');

        return $this->then(new Validate($schema, $validator ?? new StrictValidator()));
    }

    /**
     * Fails at the first row that violates a constraint, such as `constraint_unique()`.
     *
     * @param Constraint $constraint
     * @param Constraint ...$constraints
     */
    public function constrain(mixed $constraint, mixed ...$constraints): DataFrame
    {
        return $this->then(PathVerbs::constrain(array_map(
            static fn(mixed $each): Constraint => Arguments::instance('constrain', $each, Constraint::class),
            [$constraint, ...array_values($constraints)],
        )));
    }

    /**
     * Keeps the rows for which every rule is true. The others go to `$rejects`, or else the first one throws.
     *
     * @param array<array-key, ScalarFunction|Closure> $rules what must hold, by the reason that a failing row gets
     * @param ?Loader $rejects
     */
    public function check(mixed $rules, mixed $rejects = null): DataFrame
    {
        Arguments::expect('check', $rules, 'array');
        Arguments::expect('check', $rejects, Loader::class, 'null');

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
