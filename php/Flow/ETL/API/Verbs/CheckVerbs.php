<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Constrain;
use Flow\ETL\Planning\Logical\Node\Validate;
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

    abstract private function then(Node $node): DataFrame;
}
