<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

/**
 * Marks a function that prints with an operator, and so needs brackets as an operand.
 *
 * @internal
 */
interface Infix {}
