<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

final class ExternalSortBuilder extends SpillingBuilder implements SortAlgorithmBuilder {}
