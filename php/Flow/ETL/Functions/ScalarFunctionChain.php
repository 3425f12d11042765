<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Functions\Chain\ArrayMethods;
use Flow\ETL\Functions\Chain\ComparisonMethods;
use Flow\ETL\Functions\Chain\ConversionMethods;
use Flow\ETL\Functions\Chain\LetterMethods;
use Flow\ETL\Functions\Chain\LogicMethods;
use Flow\ETL\Functions\Chain\MarkupMethods;
use Flow\ETL\Functions\Chain\NamingMethods;
use Flow\ETL\Functions\Chain\NumberMethods;
use Flow\ETL\Functions\Chain\PatternMethods;
use Flow\ETL\Functions\Chain\SearchMethods;
use Flow\ETL\Functions\Chain\TextMethods;
use Flow\ETL\Functions\Chain\TimeMethods;

/**
 * The methods that build a larger expression from this one. A plain value stands for a literal.
 *
 * @require-implements ScalarFunction
 */
trait ScalarFunctionChain
{
    use ArrayMethods;
    use ComparisonMethods;
    use ConversionMethods;
    use LetterMethods;
    use LogicMethods;
    use MarkupMethods;
    use NamingMethods;
    use NumberMethods;
    use PatternMethods;
    use SearchMethods;
    use TextMethods;
    use TimeMethods;
}
