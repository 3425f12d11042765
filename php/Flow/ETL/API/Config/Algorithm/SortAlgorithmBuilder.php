<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

/** `external_sort()` or `memory_sort()`. */
interface SortAlgorithmBuilder extends AlgorithmBuilder {}
