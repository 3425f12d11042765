<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

/** @internal */
enum ArithmeticOperator: string
{
    case plus = '+';
    case minus = '-';
    case multiply = '*';
    case divide = '/';
    case mod = '%';
    case power = '^';
}
