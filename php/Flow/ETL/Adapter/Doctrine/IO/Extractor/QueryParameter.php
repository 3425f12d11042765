<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Values\Rows;

/** A named parameter of `dbal_extractor_factory()`, whose value may depend on the batch. */
interface QueryParameter
{
    /** Without the colon. */
    public function queryParamName(): string;

    public function toQueryParam(Rows $rows): mixed;

    /** @return ?int an ArrayParameterType or a ParameterType: an int in DBAL 3, an enum case in DBAL 4 */
    public function type(): mixed;
}
