# Control tasks in MBPP's style and row format. All are model-written, and none is one of MBPP's.
# The untidy spacing and spelling imitate the benchmark's: do not correct them.
- text: Write a python function to count words ending with a vowel.
  code: "def count_words(str):\r\n    count = 0\r\n    for word in str.split(' '): \r\n        if word[-1] in \"aeiou\": \r\n            count = count + 1\r\n    return count "
  task_id: MbppControl/0
  test_setup_code: ''
  test_list:
  - assert count_words("python language") == 1
  - assert count_words("data base code") == 3
  - assert count_words("the big apple") == 2
  challenge_test_list: []
- text: Write a function to find the largest sum of a contiguous subarray that starts and ends with the same element.
  code: "def find_max_sum(arr, n): \r\n\tres = arr[0] \r\n\tfor i in range(n): \r\n\t\tcurr_sum = 0 \r\n\t\tfor j in range(i, n): \r\n\t\t\tcurr_sum += arr[j] \r\n\t\t\tif (arr[i] == arr[j] and curr_sum > res): \r\n\t\t\t\tres = curr_sum \r\n\treturn res "
  task_id: MbppControl/1
  test_setup_code: ''
  test_list:
  - assert find_max_sum([1, 5, 2, 1, 7], 5) == 9
  - assert find_max_sum([3, -8, 3, 4], 4) == 4
  - assert find_max_sum([2, 6, 4, 6, 2, 9], 6) == 20
  challenge_test_list: []
- text: Write a function to find the perimeter of a kite.
  code: "def perimeter_kite(a,b):\r\n perimeter=2*(a+b)\r\n return perimeter"
  task_id: MbppControl/2
  test_setup_code: ''
  test_list:
  - assert perimeter_kite(10,20)==60
  - assert perimeter_kite(5,7)==24
  - assert perimeter_kite(4,2)==12
  challenge_test_list: []
- text: Write a function to extract the percentage values from a string.
  code: "import re\r\ndef extract_percent(text):\r\n  return [int(x) for x in re.findall(r'(\\d+)%', text)]"
  task_id: MbppControl/3
  test_setup_code: ''
  test_list:
  - assert extract_percent('Sales grew 20% in 2019 and 35% in 2020') == [20, 35]
  - assert extract_percent('100% pure') == [100]
  - assert extract_percent('Only 45 items') == []
  challenge_test_list: []
- text: Write a function to find the total length of edges of a square pyramid.
  code: "def edges_pyramid(b,e):\r\n   total=4*(b+e)\r\n   return total"
  task_id: MbppControl/4
  test_setup_code: ''
  test_list:
  - assert edges_pyramid(3,4)==28
  - 'assert edges_pyramid(10,12)==88 '
  - assert edges_pyramid(5,5)==40
  challenge_test_list: []
- text: Write a function to calculate the parking charge for the given hours.
  code: "def parking_charge(hours):\r\n    if(hours <= 2):\r\n        amount = 20\r\n    elif(hours <= 5):\r\n        amount = 20 + ((hours - 2) * 15)\r\n    elif(hours <= 12):\r\n        amount = 65 + ((hours - 5) * 10)\r\n    else:\r\n        amount = 200\r\n    return amount"
  task_id: MbppControl/5
  test_setup_code: ''
  test_list:
  - assert parking_charge(4)==50
  - 'assert parking_charge(10)==115 '
  - assert parking_charge(15)==200
  challenge_test_list: []
- text: Write a function to find the maximum difference between the sums of two adjacent blocks of size k in the given array.
  code: "def block_sum(arr, start, k): \r\n    result = 0\r\n    for i in range(start, start + k): \r\n        result += arr[i] \r\n    return result \r\ndef max_block_diff(arr, n, k): \r\n    if (n < 2 * k): \r\n        return -1\r\n    max_diff = 0\r\n    for i in range(n - 2 * k + 1): \r\n        left = block_sum(arr, i, k) \r\n        right = block_sum(arr, i + k, k)\r\n        if (abs(left - right) > max_diff): \r\n            max_diff = abs(left - right) \r\n    return max_diff "
  task_id: MbppControl/6
  test_setup_code: ''
  test_list:
  - assert max_block_diff([3, 5, 15, 17, 12, 9, 6, 14], 8, 2) == 24
  - assert max_block_diff([2, 8, 16, 13, 4, 7, 25], 7, 3) == 2
  - assert max_block_diff([11, 14, 6], 3, 1) == 8
  challenge_test_list: []
- text: Write a function to find the length of the longest subsequence in which every element is double of the previous one.
  code: "def longest_double_subseq(arr, n): \r\n\tlength = {} \r\n\tmax_len = 1\r\n\tfor i in range(0, n): \r\n\t\tif (arr[i] % 2 == 0 and arr[i] // 2 in length):\r\n\t\t\tlength[arr[i]] = length[arr[i] // 2] + 1\r\n\t\telse:\r\n\t\t\tlength[arr[i]] = 1\r\n\t\tif (length[arr[i]] > max_len): \r\n\t\t\tmax_len = length[arr[i]] \r\n\treturn max_len "
  task_id: MbppControl/7
  test_setup_code: ''
  test_list:
  - assert longest_double_subseq([1, 3, 2, 6, 4, 8, 12, 16], 8) == 5
  - assert longest_double_subseq([5, 7, 10, 9, 14, 28], 6) == 3
  - assert longest_double_subseq([9, 5, 3, 15, 6], 5) == 2
  challenge_test_list: []
- text: Write a python function to find the sum of first n odd multiples of 3.
  code: "def multiple_Sum(n): \r\n    sum = 0\r\n    for i in range(1,n + 1): \r\n        j = 3*(2*i - 1) \r\n        sum = sum + j \r\n    return sum "
  task_id: MbppControl/8
  test_setup_code: ''
  test_list:
  - assert multiple_Sum(2) == 12
  - assert multiple_Sum(3) == 27
  - assert multiple_Sum(4) == 48
  challenge_test_list: []
- text: Write a function to remove the last n even numbers from a given list.
  code: "def remove_lasteven(nums,n):\r\n  result = []\r\n  for x in reversed(nums):\r\n    if x % 2 == 0 and n > 0:\r\n      n -= 1\r\n    else:\r\n      result.append(x)\r\n  return result[::-1]"
  task_id: MbppControl/9
  test_setup_code: ''
  test_list:
  - assert remove_lasteven([1,2,3,4,5,6,7,8,9,10],2)==[1, 2, 3, 4, 5, 6, 7, 9]
  - assert remove_lasteven([10,20,45,67,84,93],1)==[10, 20, 45, 67, 93]
  - assert remove_lasteven([5,7,9,8,6,4,3],3)==[5, 7, 9, 3]
  challenge_test_list: []
- text: Write a function to perform left shift operation across the given two tuples.
  code: "def shift_tuples(test_tup1, test_tup2):\r\n  res = tuple(ele1 << ele2 for ele1, ele2 in zip(test_tup1, test_tup2))\r\n  return (res) "
  task_id: MbppControl/10
  test_setup_code: ''
  test_list:
  - assert shift_tuples((10, 4, 6, 9), (1, 2, 3, 1)) == (20, 16, 48, 18)
  - assert shift_tuples((11, 5, 7, 10), (2, 3, 1, 2)) == (44, 40, 14, 40)
  - assert shift_tuples((12, 6, 8, 11), (3, 1, 2, 0)) == (96, 12, 32, 11)
  challenge_test_list: []
- text: Write a function to find the diagonal of a cuboid.
  code: "import math\r\ndef diagonal_cuboid(l,w,h):\r\n    d = math.sqrt(l*l + w*w + h*h)\r\n    return d"
  task_id: MbppControl/11
  test_setup_code: ''
  test_list:
  - assert diagonal_cuboid(1,2,2)==3.0
  - assert diagonal_cuboid(5,7,9)==12.449899597988733
  - assert diagonal_cuboid(10,15,21)==27.676705006196094
  challenge_test_list: []
- text: Write a function to remove the sublists whose first element occurs in the previous sublist of a given list of lists.
  code: "def remove_linked(list1):\r\n    result = list1[:1] + [b for a, b in zip(list1, list1[1:]) if b[0] not in a]\r\n    return result "
  task_id: MbppControl/12
  test_setup_code: ''
  test_list:
  - assert remove_linked([[1, 2, 3, 4, 5], [5, 6, 7, 8, 9], [10, 11, 18, 23, 25], [23, 30, 45, 50]])==[[1, 2, 3, 4, 5], [10, 11, 18, 23, 25]]
  - assert remove_linked([['red', 'green', 'black'], ['white', 'orange', 'pink'], ['orange', 'yellow', 'blue'], ['brown']])==[['red', 'green', 'black'], ['white', 'orange', 'pink'], ['brown']]
  - assert remove_linked([[2, 3, 8, 9], [4, 7, 9, 10, 22], [7, 19, 28], [1, 5, 33, 36], [36, 40]])==[[2, 3, 8, 9], [4, 7, 9, 10, 22], [1, 5, 33, 36]]
  challenge_test_list: []
- text: Write a python function to count sub-arrays starting with their maximum value.
  code: "def count_Subarrays(arr,n): \r\n    ans = 0\r\n    for i in range(0,n): \r\n        j = i \r\n        while (j < n and arr[j] <= arr[i]):  \r\n            ans += 1\r\n            j += 1\r\n    return ans "
  task_id: MbppControl/13
  test_setup_code: ''
  test_list:
  - assert count_Subarrays([3,1,2],3) == 5
  - assert count_Subarrays([1,2,3],3) == 3
  - assert count_Subarrays([4,3,2,1],4) == 10
  challenge_test_list: []
- text: Write a function to find the maximum length substring with equal vowels and consonants.
  code: "def longest_balanced(str): \r\n    n = len(str) \r\n    first = {0: -1} \r\n    diff = 0\r\n    max_len = 0\r\n    for i in range(n):\r\n        if str[i] in \"aeiou\": \r\n            diff += 1 \r\n        else: \r\n            diff -= 1\r\n        if diff in first: \r\n            max_len = max(max_len, i - first[diff]) \r\n        else: \r\n            first[diff] = i \r\n    return max_len "
  task_id: MbppControl/14
  test_setup_code: ''
  test_list:
  - assert longest_balanced("programming") == 4
  - assert longest_balanced("banana") == 6
  - assert longest_balanced("xyz") == 0
  challenge_test_list: []
- text: Write a function to find the maximum sum of a plus shaped figure with arms of equal length in the given matrix.
  code: "def arm_sum(mat, i, j, k): \r\n\treturn (mat[i - k][j] + mat[i + k][j] + \r\n\t\t\tmat[i][j - k] + mat[i][j + k]) \r\ndef find_max_plus(mat, m, n): \r\n\tresult = mat[0][0] \r\n\tfor i in range(m): \r\n\t\tfor j in range(n): \r\n\t\t\tcurrent = mat[i][j]\r\n\t\t\tif (current > result): \r\n\t\t\t\tresult = current \r\n\t\t\tk = 1 \r\n\t\t\twhile (i - k >= 0 and i + k < m and\r\n\t\t\t\t\tj - k >= 0 and j + k < n): \r\n\t\t\t\tcurrent += arm_sum(mat, i, j, k) \r\n\t\t\t\tif (current > result):\r\n\t\t\t\t\tresult = current \r\n\t\t\t\tk = k + 1 \r\n\treturn result"
  task_id: MbppControl/15
  test_setup_code: ''
  test_list:
  - assert find_max_plus([[1, 2, 3], [4, 5, 6], [7, 8, 9]], 3, 3) == 25
  - assert find_max_plus([[2, -3, 4, 1], [5, 10, -1, 8], [0, 7, 9, 3], [-6, 2, 11, 4]], 4, 4) == 30
  - assert find_max_plus([[-1, -2, 20], [-4, 5, -6], [3, -8, 9]], 3, 3) == 20
  challenge_test_list: []
- text: Write a function to re-arrange the given array so that multiples of k come first keeping the order of elements.
  code: "def re_order(arr, n, k):\r\n\tj = 0\r\n\tfor i in range(0, n):\r\n\t\tif (arr[i] % k == 0): \r\n\t\t\ttemp = arr[i] \r\n\t\t\tfor m in range(i, j, -1): \r\n\t\t\t\tarr[m] = arr[m - 1] \r\n\t\t\tarr[j] = temp \r\n\t\t\tj = j + 1\r\n\treturn arr "
  task_id: MbppControl/16
  test_setup_code: ''
  test_list:
  - assert re_order([1, 6, 4, 9, 2, 3], 6, 3) == [6, 9, 3, 1, 4, 2]
  - assert re_order([12, 7, 10, 5, 8], 5, 5) == [10, 5, 12, 7, 8]
  - assert re_order([3, 5, 8, 2], 4, 2) == [8, 2, 3, 5]
  challenge_test_list: []
- text: Write a python function to check whether all the odd numbers of a given array come before the even numbers or not.
  code: "def odd_First(A,N) : \r\n    i = 0;\r\n    while (i < N and A[i] % 2 == 1) : \r\n        i += 1; \r\n    while (i < N and A[i] % 2 == 0) : \r\n        i += 1; \r\n    if (i == N) : \r\n        return True; \r\n    else : \r\n        return False; "
  task_id: MbppControl/17
  test_setup_code: ''
  test_list:
  - assert odd_First([1,3,2],3) == True
  - assert odd_First([1,2,3,4],4) == False
  - assert odd_First([5,7,2,4,10],5) == True
  challenge_test_list: []
- text: Write a function to print the quarter of the year for the given month name.
  code: "def month_quarter(month):\r\n    if month in ('January', 'February', 'March'):\r\n        quarter = 'first'\r\n    elif month in ('April', 'May', 'June'):\r\n        quarter = 'second'\r\n    elif month in ('July', 'August', 'September'):\r\n        quarter = 'third'\r\n    else:\r\n        quarter = 'fourth'\r\n    return quarter"
  task_id: MbppControl/18
  test_setup_code: ''
  test_list:
  - assert month_quarter('February')=='first'
  - assert month_quarter('October')==('fourth')
  - assert month_quarter('June')==('second')
  challenge_test_list: []
- text: Write a function to count the nodes having only one child in the given array representation of binary tree.
  code: "def count_single(tree, n): \r\n    count = 0 \r\n    for i in range(n): \r\n        if (tree[i] == -1): \r\n            continue\r\n        left = 2 * i + 1 < n and tree[2 * i + 1] != -1 \r\n        right = 2 * i + 2 < n and tree[2 * i + 2] != -1 \r\n        if (left != right): \r\n            count += 1 \r\n    return count "
  task_id: MbppControl/19
  test_setup_code: ''
  test_list:
  - assert count_single([1, 2, 3, 4, -1, -1, 5], 7) == 2
  - assert count_single([12, 6, 15, 2, 8, 13, 17, 1, -1, 7, -1, -1, 14], 13) == 3
  - assert count_single([8, 4, 9, 2], 4) == 1
  challenge_test_list: []
- text: Write a function to find the maximum length of a common subsequence of the given two arrays having only even values.
  code: "def common_even(A, B, m, n):\r\n\tL = [[0 for j in range(n + 1)] for i in range(m + 1)]\r\n\tfor i in range(1, m + 1):\r\n\t\tfor j in range(1, n + 1): \r\n\t\t\tif ((A[i - 1] == B[j - 1]) and (A[i - 1] % 2 == 0)): \r\n\t\t\t\tL[i][j] = L[i - 1][j - 1] + 1 \r\n\t\t\telif (L[i - 1][j] > L[i][j - 1]): \r\n\t\t\t\tL[i][j] = L[i - 1][j] \r\n\t\t\telse: \r\n\t\t\t\tL[i][j] = L[i][j - 1] \r\n\treturn L[m][n] "
  task_id: MbppControl/20
  test_setup_code: ''
  test_list:
  - assert common_even([2, 3, 4, 6, 7, 8], [3, 2, 6, 7, 8], 6, 5) == 3
  - assert common_even([12, 15, 14, 17, 16], [14, 15, 16, 12], 5, 4) == 2
  - assert common_even([1, 6, 13, 5], [13, 5, 6, 1], 4, 4) == 1
  challenge_test_list: []
- text: Write a function to insert a hyphen between a letter and a number in the given string using regex.
  code: "import re\r\ndef insert_hyphen(text): \r\n  return (re.sub(r'([A-Za-z])(\\d)', r'\\1-\\2', text)) "
  task_id: MbppControl/21
  test_setup_code: ''
  test_list:
  - assert insert_hyphen('Room12 Block4') == 'Room-12 Block-4'
  - assert insert_hyphen('covid19') == 'covid-19'
  - assert insert_hyphen('42 Python') == '42 Python'
  challenge_test_list: []
- text: Write a python function to count matchsticks in a row of n squares.
  code: "def count_Sticks(n): \r\n    return (3 * n + 1)"
  task_id: MbppControl/22
  test_setup_code: ''
  test_list:
  - assert count_Sticks(1) == 4
  - assert count_Sticks(3) == 10
  - assert count_Sticks(10) == 31
  challenge_test_list: []
- text: Write a function to check if a nested list contains a palindrome or not.
  code: "def any_reverse(list1):\r\n any_reverse=any(x == x[::-1] for x in list1)\r\n return any_reverse"
  task_id: MbppControl/23
  test_setup_code: ''
  test_list:
  - assert any_reverse([[1,2,1],[3,4]])==True
  - assert any_reverse([[1,2],[3,4]])==False
  - assert any_reverse([['a','b'],['c','c']])==True
  challenge_test_list: []
- text: Write a function to sort a list of strings by the number of vowels using lambda function.
  code: "def sort_vowels(words):\r\n  words.sort(key = lambda x: sum(c in 'aeiou' for c in x))\r\n  return words"
  task_id: MbppControl/24
  test_setup_code: ''
  test_list:
  - assert sort_vowels(["orange", "plum", "apple", "pineapple"])==['plum', 'apple', 'orange', 'pineapple']
  - assert sort_vowels(["language", "python", "program", "exercise"])==['python', 'program', 'language', 'exercise']
  - assert sort_vowels(["queue", "stack", "tuple", "dictionary"])==['stack', 'tuple', 'queue', 'dictionary']
  challenge_test_list: []
- text: Write a function to rotate the values of a given dictionary by one key.
  code: "def rotate_values(d):\r\n  keys = list(d.keys()) \r\n  values = list(d.values())\r\n  values = values[-1:] + values[:-1] \r\n  return dict(zip(keys, values)) "
  task_id: MbppControl/25
  test_setup_code: ''
  test_list:
  - 'assert rotate_values({''a'': 100, ''b'': 200, ''c'': 300, ''d'': 400})=={''a'': 400, ''b'': 100, ''c'': 200, ''d'': 300}'
  - 'assert rotate_values({''Maths'':71, ''History'':86, ''English'':92})=={''Maths'': 92, ''History'': 71, ''English'': 86}'
  - 'assert rotate_values({1:''one'', 2:''two'', 3:''three'', 4:''four''})=={1: ''four'', 2: ''one'', 3: ''two'', 4: ''three''}'
  challenge_test_list: []
- text: Write a function that matches a string having a digit between two small letters.
  code: "import re\r\ndef text_match_digit(text):\r\n  pattern = '[a-z][0-9][a-z]'\r\n  if re.search(pattern,  text):\r\n    return 'Matched!'\r\n  else:\r\n    return('No match!')"
  task_id: MbppControl/26
  test_setup_code: ''
  test_list:
  - assert text_match_digit("a1b")=='Matched!'
  - assert text_match_digit("ab12")=='No match!'
  - assert text_match_digit("python3x")==('Matched!')
  challenge_test_list: []
- text: Write a function to limit list values to a specified range.
  code: "def limit_values(nums,low,high):\r\n  result = [min(max(x, low), high) for x in nums]\r\n  return result"
  task_id: MbppControl/27
  test_setup_code: ''
  test_list:
  - assert limit_values([1,2,3,4,5,6,7,8,9,10],3,7)==[3, 3, 3, 4, 5, 6, 7, 7, 7, 7]
  - assert limit_values([-5,0,15],0,10)==[0, 0, 10]
  - assert limit_values([10,20,30],5,25)==[10, 20, 25]
  challenge_test_list: []
- text: Write a function to find the exterior angle of a regular polygon.
  code: "def exterior_angle(s):\r\n  angle=360/s\r\n  return angle"
  task_id: MbppControl/28
  test_setup_code: ''
  test_list:
  - assert exterior_angle(4)==90.0
  - assert exterior_angle(10)==36.0
  - assert exterior_angle(9)==40.0
  challenge_test_list: []
- text: Write a python function to find the first array element equal to sum of its neighbours.
  code: "def find_Element(arr,n): \r\n    for i in range(1,n - 1):\r\n        if (arr[i] == arr[i - 1] + arr[i + 1]):  \r\n            return arr[i]  \r\n    return -1"
  task_id: MbppControl/29
  test_setup_code: ''
  test_list:
  - assert find_Element([1,3,2,5],4) == 3
  - assert find_Element([1,2,3],3) == -1
  - assert find_Element([4,1,6,5,2],5) == 6
  challenge_test_list: []
- text: Write a python function to count pairs in a given array with product divisible by sum.
  code: "def count_Pairs(arr,n): \r\n    cnt = 0; \r\n    for i in range(n): \r\n        for j in range(i + 1,n): \r\n            if ((arr[i] * arr[j]) % (arr[i] + arr[j]) == 0): \r\n                cnt += 1; \r\n    return cnt;"
  task_id: MbppControl/30
  test_setup_code: ''
  test_list:
  - assert count_Pairs([3,6,2,2],4) == 2
  - assert count_Pairs([6,12,4,3,6],5) == 6
  - assert count_Pairs([4,4,12],3) == 3
  challenge_test_list: []
- text: Write a function to multiply the conjugate of first complex number with the second.
  code: "import cmath\r\ndef conjugate_product(a,b):\r\n    result = a.conjugate()*b\r\n    return result"
  task_id: MbppControl/31
  test_setup_code: ''
  test_list:
  - assert conjugate_product(1+2j,3+4j)==(11-2j)
  - assert conjugate_product(2j,5)==-10j
  - assert conjugate_product(4+1j,4+1j)==(17+0j)
  challenge_test_list: []
- text: Write a python function to find the maximum frequency of a remainder in a given array.
  code: "def max_Freq(A,N,K): \r\n    freq = [0] * K; \r\n    for i in range(N): \r\n        freq[A[i] % K] += 1; \r\n    ans = 1; \r\n    for i in range(K):  \r\n        if (freq[i] > ans): \r\n            ans = freq[i]; \r\n    return ans; "
  task_id: MbppControl/32
  test_setup_code: ''
  test_list:
  - assert max_Freq([1,4,7,2],4,3) == 3
  - assert max_Freq([2,4,6,8,15],5,2) == 4
  - assert max_Freq([14,17,13],3,5) == 1
  challenge_test_list: []
- text: Write a function to find the volume of a hemisphere.
  code: "import math \r\ndef volume_hemisphere(r):\r\n    volume=(2/3)*math.pi*r*r*r\r\n    return volume"
  task_id: MbppControl/33
  test_setup_code: ''
  test_list:
  - assert volume_hemisphere(10)==2094.3951023931954
  - assert volume_hemisphere(7)==718.377520120866
  - assert volume_hemisphere(2)==16.755160819145562
  challenge_test_list: []
- text: Write a function to split the given string at the numbers by using regex.
  code: "import re \r\ndef split_numbers(text): \r\n  return (re.split(r'\\d+', text))"
  task_id: MbppControl/34
  test_setup_code: ''
  test_list:
  - assert split_numbers('red12green5blue') == ['red', 'green', 'blue']
  - assert split_numbers('Python3Exercises') == ['Python', 'Exercises']
  - assert split_numbers('one two') == ['one two']
  challenge_test_list: []
- text: Write a python function to check whether the sum of all elements in a given array is divisible by the last element.
  code: "def check_Sum(arr,n): \r\n    sum = 0 \r\n    for i in range(0,n):\r\n        sum += arr[i]\r\n    if (sum % arr[n - 1] != 0): \r\n        return (\"No\") \r\n    return (\"Yes\") "
  task_id: MbppControl/35
  test_setup_code: ''
  test_list:
  - assert check_Sum([1,2,3],3) == "Yes"
  - assert check_Sum([1,2,3,4],4) == "No"
  - assert check_Sum([4,6,10,5],4) == "Yes"
  challenge_test_list: []
- text: Write a function to exchange the first and last words of a sentence.
  code: "def exchange_words(text):\r\n    words = text.split()\r\n    words[0], words[-1] = words[-1], words[0]\r\n    return ' '.join(words)"
  task_id: MbppControl/36
  test_setup_code: ''
  test_list:
  - assert exchange_words("python programming language")=="language programming python"
  - assert exchange_words("good morning")=="morning good"
  - assert exchange_words("we are learning python")==("python are learning we")
  challenge_test_list: []
- text: Write a function to interchange maximum and minimum values of sublists in a list of lists.
  code: "def interchange_values(list1):\r\n    for l in list1:\r\n        a = l.index(max(l))\r\n        b = l.index(min(l))\r\n        l[a], l[b] = l[b], l[a]\r\n    return list1"
  task_id: MbppControl/37
  test_setup_code: ''
  test_list:
  - assert interchange_values([[12, 18, 23, 25, 45], [7, 11, 19, 24, 28], [1, 5, 8, 14, 15, 16]])==[[45, 18, 23, 25, 12], [28, 11, 19, 24, 7], [16, 5, 8, 14, 15, 1]]
  - assert interchange_values([[2, 6, 4], [17, 13], [9, 15, 8, 6]])==[[6, 2, 4], [13, 17], [9, 6, 8, 15]]
  - assert interchange_values([[1], [5, 7], [14, 12, 16], [13, 17, 15, 11]])==[[1], [7, 5], [14, 16, 12], [13, 11, 15, 17]]
  challenge_test_list: []
- text: Write a python function to count common digits of two positive integers.
  code: "def get_Common(a,b): \r\n    f1 = [0] * 10 \r\n    f2 = [0] * 10\r\n    while (a > 0): \r\n        f1[a % 10] = 1 \r\n        a = a // 10 \r\n    while (b > 0): \r\n        f2[b % 10] = 1 \r\n        b = b // 10 \r\n    cnt = 0\r\n    for i in range(10): \r\n        if ((f1[i] == 1) and (f2[i] == 1)): \r\n            cnt += 1 \r\n    return cnt "
  task_id: MbppControl/38
  test_setup_code: ''
  test_list:
  - assert get_Common(123,345) == 1
  - assert get_Common(1617,761) == 3
  - assert get_Common(48,84) == 2
  challenge_test_list: []
- text: Write a python function to check whether the digits are in decreasing order or not.
  code: "def is_Decreasing(n) : \r\n    prev = -1\r\n    while (n > 0) : \r\n        rem = n % 10\r\n        if (rem <= prev) :  \r\n            return False\r\n        prev = rem \r\n        n = n // 10\r\n    return True"
  task_id: MbppControl/39
  test_setup_code: ''
  test_list:
  - assert is_Decreasing(321) == True
  - assert is_Decreasing(122) == False
  - assert is_Decreasing(9640) == True
  challenge_test_list: []
- text: Write a function to strip the trailing zeros from the given tuple.
  code: "def strip_zeros(test_tup):\r\n  temp = list(test_tup)\r\n  while temp and temp[-1] == 0:\r\n    temp.pop()\r\n  return (tuple(temp)) "
  task_id: MbppControl/40
  test_setup_code: ''
  test_list:
  - assert strip_zeros((1, 0, 5, 0, 0)) == (1, 0, 5)
  - assert strip_zeros((0, 2, 6, 8)) == (0, 2, 6, 8)
  - assert strip_zeros((3, 9, 0)) == (3, 9)
  challenge_test_list: []
- text: Write a function that matches a word starting with two capital letters, followed by a number.
  code: "import re\r\ndef text_code(text):\r\n  pattern = '^[A-Z]{2}[a-z]*[0-9]+$'\r\n  if re.search(pattern,  text):\r\n    return ('Matched!')\r\n  else:\r\n    return ('No match!')"
  task_id: MbppControl/41
  test_setup_code: ''
  test_list:
  - assert text_code("ABcd12")==('Matched!')
  - assert text_code("Abcd12")==('No match!')
  - assert text_code("PYthon")=='No match!'
  challenge_test_list: []
- text: Write a function to find the minimum cost to buy n items when they are sold only in packs of three and five.
  code: "def min_cost(n, cost3, cost5): \r\n\tdp = [0] * (n + 1) \r\n\tfor i in range(1, n + 1): \r\n\t\tdp[i] = min(dp[max(0, i - 3)] + cost3, \r\n\t\t\t\tdp[max(0, i - 5)] + cost5) \r\n\treturn dp[n]"
  task_id: MbppControl/42
  test_setup_code: ''
  test_list:
  - assert min_cost(7, 4, 6) == 10
  - assert min_cost(10, 5, 9) == 18
  - assert min_cost(14, 3, 4) == 12
  challenge_test_list: []
- text: Write a python function to check whether a given list has more than one element.
  code: "def Check(lst):\r\n    return len(lst) > 1"
  task_id: MbppControl/43
  test_setup_code: ''
  test_list:
  - assert Check([1,2,3,4,5]) == True
  - assert Check([1]) == False
  - assert Check(['a','b']) == True
  challenge_test_list: []
- text: Write a function to mask a string except last n characters.
  code: "def mask_string(str1,n):\r\n    result = '*'*(len(str1)-n) + str1[-n:]\r\n    return result"
  task_id: MbppControl/44
  test_setup_code: ''
  test_list:
  - assert mask_string("python",2)==("****on")
  - assert mask_string("1234567890",4)=="******7890"
  - assert mask_string("program",1)==("******m")
  challenge_test_list: []
- text: Write a python function to find xor of even natural numbers upto n.
  code: "def even_Xor(n) : \r\n    res = 0 \r\n    for i in range(2,n + 1,2) : \r\n        res = res ^ i \r\n    return res "
  task_id: MbppControl/45
  test_setup_code: ''
  test_list:
  - assert even_Xor(4) == 6
  - assert even_Xor(16) == 16
  - assert even_Xor(11) == 2
  challenge_test_list: []
- text: Write a function to find minimum cost to join sticks with an extra charge using heap queue algorithm.
  code: "import heapq\r\ndef join_cost(sticks,charge): \r\n\theapq.heapify(sticks)\r\n\tcost = 0\r\n\twhile len(sticks) > 1:\r\n\t\tnew = heapq.heappop(sticks) + heapq.heappop(sticks)\r\n\t\tcost += new + charge \r\n\t\theapq.heappush(sticks, new)\r\n\treturn cost "
  task_id: MbppControl/46
  test_setup_code: ''
  test_list:
  - assert join_cost([4, 3, 2, 6],1)==32
  - 'assert join_cost([10,20,30],5)==100 '
  - assert join_cost([25],2)==0
  challenge_test_list: []
- text: Write a function to find the range of each tuple in the given list of tuples.
  code: "def find_range(test_list):\r\n  res = [max(sub) - min(sub) for sub in test_list]\r\n  return (res) "
  task_id: MbppControl/47
  test_setup_code: ''
  test_list:
  - assert find_range([(4, 5, 9), (1, 7), (3, 3, 8)]) == [5, 6, 5]
  - assert find_range([(5, 6, 11), (2, 9), (4, 4, 7)]) == [6, 7, 3]
  - assert find_range([(10, 2), (6, 13, 1), (8, 8)]) == [8, 12, 0]
  challenge_test_list: []
- text: Write a python function to find the sum of all two-digit integers in a given array.
  code: "def two_Digit_Sum(arr,n): \r\n    sum = 0\r\n    for i in range(n): \r\n        if (arr[i] >= 10 and arr[i] <= 99): \r\n            sum += arr[i] \r\n    return sum "
  task_id: MbppControl/48
  test_setup_code: ''
  test_list:
  - assert two_Digit_Sum([1,10,20],3) == 30
  - assert two_Digit_Sum([100,5,45,11],4) == 56
  - assert two_Digit_Sum([14,2,17,150,13],5) == 44
  challenge_test_list: []
- text: Write a python function to swap two nibbles in a byte.
  code: "def swap_Nibbles(x):\r\n    return ((x % 16) << 4 | x >> 4)"
  task_id: MbppControl/49
  test_setup_code: ''
  test_list:
  - assert swap_Nibbles(16) == 1
  - assert swap_Nibbles(10) == 160
  - assert swap_Nibbles(35) == 50
  challenge_test_list: []
- text: Write a python function to count the empty strings in a given list.
  code: "def count_empty(lst): \r\n    return lst.count('') "
  task_id: MbppControl/50
  test_setup_code: ''
  test_list:
  - assert count_empty(["a","","b"]) == 1
  - assert count_empty(["","",""]) == 3
  - assert count_empty(["python","","program"]) == 1
  challenge_test_list: []
- text: Write a function to extract the characters of a string list which are common to neighbouring strings.
  code: "def common_chars(str_list):\r\n    result = []\r\n    for i in range(len(str_list)-1):\r\n        common = set(str_list[i]) & set(str_list[i+1])\r\n        result.append(''.join(sorted(common)))\r\n    return result"
  task_id: MbppControl/51
  test_setup_code: ''
  test_list:
  - 'assert common_chars(["Python", "typhoon", "honey", "exercises", "solution"])==[''hnoty'', ''hnoy'', ''e'', ''is''] '
  - 'assert common_chars(["abcd", "bcde", "cdef", "defg", "efgh"])==[''bcd'', ''cde'', ''def'', ''efg''] '
  - 'assert common_chars(["program", "grammar", "marker", "kernel"])==[''agmr'', ''amr'', ''ekr''] '
  challenge_test_list: []
- text: Write a function to replace none values in a list with previous value.
  code: "def fill_none(list1):\r\n    result = []\r\n    for x in list1:\r\n        if x is None and result:\r\n            result.append(result[-1])\r\n        else:\r\n            result.append(x)\r\n    return result"
  task_id: MbppControl/52
  test_setup_code: ''
  test_list:
  - assert fill_none([12, None, 13, None, None, 17, 8, None, 6])==[12, 12, 13, 13, 13, 17, 8, 8, 6]
  - assert fill_none(["a", None, "b", "c", None])==['a', 'a', 'b', 'c', 'c']
  - assert fill_none([14,25,None,16,None,None,30])==[14, 25, 25, 16, 16, 16, 30]
  challenge_test_list: []
- text: Write a function to find the running minimum of the products of two lists.
  code: "from itertools import accumulate\r\ndef get_running_min(nums1,nums2):\r\n    products = [x*y for x, y in zip(nums1, nums2)]\r\n    return list(accumulate(products, min))"
  task_id: MbppControl/53
  test_setup_code: ''
  test_list:
  - assert get_running_min([4,2,3,1,8,6],[5,6,7,8,2,1])==[20,12,12,8,8,6]
  - assert get_running_min([15,12,13,4],[3,2,1,6])==[45,24,13,13]
  - assert get_running_min([14,5,2,17,1],[16,12,11,3,8])==[224,60,22,22,8]
  challenge_test_list: []
- text: Write a function to reverse every number present in the given string by using regex.
  code: "import re\r\ndef reverse_numbers(text):\r\n\tres = re.sub(r'\\d+', lambda ele: ele.group()[::-1], text)\r\n\treturn (res) "
  task_id: MbppControl/54
  test_setup_code: ''
  test_list:
  - assert reverse_numbers('Flat 123 road 45') == 'Flat 321 road 54'
  - assert reverse_numbers('year2021') == 'year1202'
  - assert reverse_numbers('No numbers') == 'No numbers'
  challenge_test_list: []
- text: Write a python function to count the positions at which the first number has a greater digit than the second number.
  code: "def count_Greater(a,b): \r\n    count = 0\r\n    while (a > 0): \r\n        if (a % 10 > b % 10): \r\n            count += 1\r\n        a //= 10\r\n        b //= 10\r\n    return count  "
  task_id: MbppControl/55
  test_setup_code: ''
  test_list:
  - assert count_Greater(35,27) == 1
  - assert count_Greater(999,1) == 3
  - assert count_Greater(168,57) == 3
  challenge_test_list: []
- text: Write a function to add sum and product of roots of a cubic equation.
  code: "def cubic_roots(a,b,c,d): \r\n  total=(-b/a)+(-d/a) \r\n  return total"
  task_id: MbppControl/56
  test_setup_code: ''
  test_list:
  - assert cubic_roots(1,-6,11,-6)==12.0
  - assert cubic_roots(2,4,6,8)==-6.0
  - assert cubic_roots(5,3,2,1)==-0.8
  challenge_test_list: []
- text: Write a function to count tuples with sum greater than k.
  code: "def count_greater(test_list, K):\r\n  res = len([sub for sub in test_list if sum(sub) > K])\r\n  return (res) "
  task_id: MbppControl/57
  test_setup_code: ''
  test_list:
  - assert count_greater([(4, 5), (1, 2), (8, 6, 1), (2, 14)], 8) == 3
  - assert count_greater([(3, 3), (7, 6), (2, 2), (5, 4)], 10) == 1
  - assert count_greater([(9, 4), (6, 6), (5, 10), (13, 15)], 11) == 4
  challenge_test_list: []
- text: Write a python function to count divisors of the form 4k+1.
  code: "import math  \r\ndef count_Divisors(n) :  \r\n    count = 0\r\n    for i in range(1,(int)(math.sqrt(n)) + 1) :  \r\n        if (n % i == 0) : \r\n            if (i % 4 == 1) : \r\n                count = count + 1\r\n            if (n // i != i and (n // i) % 4 == 1) : \r\n                count = count + 1 \r\n    return count  "
  task_id: MbppControl/58
  test_setup_code: ''
  test_list:
  - assert count_Divisors(5) == 2
  - assert count_Divisors(45) == 4
  - assert count_Divisors(8) == 1
  challenge_test_list: []
- text: Write a function to remove characters after a hash symbol using regex.
  code: "import re\r\ndef remove_comment(str1):\r\n  result = re.sub(r'\\s*#.*', '', str1)\r\n  return (result) "
  task_id: MbppControl/59
  test_setup_code: ''
  test_list:
  - 'assert remove_comment(''x = 5 # five'') == ''x = 5'''
  - assert remove_comment('Google Chrome#browser') == 'Google Chrome'
  - assert remove_comment('python program') == 'python program'
  challenge_test_list: []
- text: Write a python function to find the sum of remainders of n with first k natural numbers.
  code: "def rem_Sum(n,k) :\r\n    ans = 0\r\n    for i in range(1,k + 1) :\r\n        ans += (n % i)\r\n    return ans"
  task_id: MbppControl/60
  test_setup_code: ''
  test_list:
  - assert rem_Sum(5,3) == 3
  - assert rem_Sum(10,4) == 3
  - assert rem_Sum(7,7) == 8
  challenge_test_list: []
- text: Write a python function to count the set bits of a given number which have no set bit next to them.
  code: "def find_Single(n):  \r\n    count = 0; prev = 0\r\n    while (n > 0):\r\n        if ((n & 3) == 1 and prev == 0): \r\n            count += 1 \r\n        prev = n & 1 \r\n        n >>= 1\r\n    return count "
  task_id: MbppControl/61
  test_setup_code: ''
  test_list:
  - assert find_Single(9) == 2
  - assert find_Single(22) == 1
  - assert find_Single(21) == 3
  challenge_test_list: []
- text: Write a function to find the sum of float values in a given heterogeneous list.
  code: "def sum_float(listval):\r\n sum_float = sum(i for i in listval if isinstance(i, float))\r\n return sum_float"
  task_id: MbppControl/62
  test_setup_code: ''
  test_list:
  - assert sum_float(['Python', 3, 2.25, 4, 5.5, 'program'])==7.75
  - assert sum_float(['Python', 15, 20.25, 17])==20.25
  - assert sum_float([1.5, 'Python', 14.75, 2, 16, 'code'])==16.25
  challenge_test_list: []
- text: Write a function to calculate the total amount after giving the discount.
  code: "def discount_amount(price,discount):\r\n    if(discount > 0):\r\n        amount = price - price*discount/100\r\n        return amount\r\n    else:\r\n        return None"
  task_id: MbppControl/63
  test_setup_code: ''
  test_list:
  - assert discount_amount(1500,10)==1350.0
  - 'assert discount_amount(200,0)==None '
  - assert discount_amount(2000,25)==1500.0
  challenge_test_list: []
- text: Write a function to find the nth heptagonal pyramidal number.
  code: "def heptagonal_pyramid(n): \r\n    return n * (n + 1) * (5 * n - 2) / 6 "
  task_id: MbppControl/64
  test_setup_code: ''
  test_list:
  - assert heptagonal_pyramid(5)==115.0
  - assert heptagonal_pyramid(10)==880.0
  - assert heptagonal_pyramid(7)==308.0
  challenge_test_list: []
- text: Write a function to find the nth centered octahedral number.
  code: "def centered_octahedral(n):\r\n    return (2 * n + 1) * (2 * n * n + 2 * n + 3) // 3 "
  task_id: MbppControl/65
  test_setup_code: ''
  test_list:
  - assert centered_octahedral(3)==63
  - assert centered_octahedral(6)==377
  - assert centered_octahedral(10)==1561
  challenge_test_list: []
- text: Write a function to calculate minutes left in a day.
  code: "def minutes_left(time):\r\n  h, m = time.split(':') \r\n  return 1440 - (int(h)*60 + int(m))"
  task_id: MbppControl/66
  test_setup_code: ''
  test_list:
  - assert minutes_left("23:30")==30
  - assert minutes_left("12:00")==720
  - assert minutes_left("06:45")==1035
  challenge_test_list: []
- text: Write a function to check if the given number is practical or not.
  code: "def is_practical(n): \r\n\tdivisors = []\r\n\tfor i in range(1, n): \r\n\t\tif (n % i == 0): \r\n\t\t\tdivisors.append(i) \r\n\treach = 0\r\n\tfor d in divisors: \r\n\t\tif (d > reach + 1): \r\n\t\t\treturn False\r\n\t\treach += d \r\n\treturn (reach >= n - 1) "
  task_id: MbppControl/67
  test_setup_code: ''
  test_list:
  - assert is_practical(12) == True
  - assert is_practical(10) == False
  - assert is_practical(18) == True
  challenge_test_list: []
- text: Write a python function to count trailing unset bits of a given number.
  code: "def count_Zeroes(n) :\r\n    count = 0\r\n    while ((n & 1) == 0) :\r\n        n = n >> 1\r\n        count += 1\r\n    return count"
  task_id: MbppControl/68
  test_setup_code: ''
  test_list:
  - assert count_Zeroes(8) == 3
  - assert count_Zeroes(12) == 2
  - assert count_Zeroes(14) == 1
  challenge_test_list: []
- text: Write a python function to find the distance between first and last maximum in a given array.
  code: "def find_Distance(arr,n): \r\n    first,last = 0,0\r\n    for i in range(1,n):\r\n        if (arr[i] > arr[first]): \r\n            first = i  \r\n            last = i \r\n        elif (arr[i] == arr[first]): \r\n            last = i \r\n    return last - first"
  task_id: MbppControl/69
  test_setup_code: ''
  test_list:
  - assert find_Distance([3,1,2,3],4) == 3
  - assert find_Distance([2,6,6,4],4) == 1
  - assert find_Distance([1,5,5,2,5],5) == 3
  challenge_test_list: []
- text: Write a function to find the total length of all the strings in the given tuple records.
  code: "def total_length(test_list):\r\n  res = 0\r\n  for sub in test_list:\r\n    for ele in sub:\r\n      if isinstance(ele, str):\r\n        res += len(ele)\r\n  return (res) "
  task_id: MbppControl/70
  test_setup_code: ''
  test_list:
  - assert total_length([('Ravi', 12), ('Meena', 7), ('Arjun', 21)]) == 14
  - assert total_length([('Yash', 'is', 3), ('best', 9)]) == 10
  - assert total_length([(1, 'for'), (2, 'all'), (3, 4)]) == 6
  challenge_test_list: []
- text: Write a function to drop keys starting with a specified character from a dictionary.
  code: "def remove_keys(dict1,letter):\r\n  result = {k:dict1[k] for k in dict1 if not k.startswith(letter)}\r\n  return result"
  task_id: MbppControl/71
  test_setup_code: ''
  test_list:
  - 'assert remove_keys({''ram'': 15, ''gita'': 17, ''ravi'': 14, ''john'': 16},''r'')=={''gita'': 17, ''john'': 16}'
  - 'assert remove_keys({''apple'': 12, ''banana'': 25, ''mango'': 30},''m'')=={''apple'': 12, ''banana'': 25} '
  - 'assert remove_keys({''c1'': ''Pen'', ''c2'': ''Book'', ''d1'': None},''d'')=={''c1'': ''Pen'', ''c2'': ''Book''}'
  challenge_test_list: []
- text: Write a python function to check whether two integers have same count of set bits or not.
  code: "def is_Same(a,b) : \r\n    return bin(a).count('1') == bin(b).count('1') "
  task_id: MbppControl/72
  test_setup_code: ''
  test_list:
  - assert is_Same(3,5) == True
  - assert is_Same(7,8) == False
  - assert is_Same(10,12) == True
  challenge_test_list: []
- text: Write a function to generate a n x n matrix with ones on the border and zeroes inside.
  code: "def border_matrix(n): \r\n    matrix = [[1 if row in (0, n-1) or col in (0, n-1) else 0 for col in range(n)] for row in range(n)] \r\n    return matrix"
  task_id: MbppControl/73
  test_setup_code: ''
  test_list:
  - assert border_matrix(3)==[[1, 1, 1], [1, 0, 1], [1, 1, 1]]
  - assert border_matrix(2)==[[1, 1], [1, 1]]
  - assert border_matrix(4)==[[1, 1, 1, 1], [1, 0, 0, 1], [1, 0, 0, 1], [1, 1, 1, 1]]
  challenge_test_list: []
- text: Write a function to find the index of the element closest to x in the given sorted array by using binary search.
  code: "def find_closest(arr, x): \r\n\tlow = 0\r\n\thigh = len(arr) - 1\r\n\twhile (high - low > 1):\r\n\t\tmid = (low + high) // 2 \r\n\t\tif (arr[mid] < x): \r\n\t\t\tlow = mid \r\n\t\telse: \r\n\t\t\thigh = mid\r\n\tif (x - arr[low] <= arr[high] - x): \r\n\t\treturn low \r\n\treturn high "
  task_id: MbppControl/74
  test_setup_code: ''
  test_list:
  - assert find_closest([1, 4, 6, 9, 15, 17, 21], 8) == 3
  - assert find_closest([2, 5, 10, 14, 16, 20], 13) == 3
  - assert find_closest([3, 7, 11, 18, 25, 40], 50) == 5
  challenge_test_list: []
- text: Write a function to extract increasing tuples from the given tuple list.
  code: "def extract_increasing(test_list):\r\n  res = []\r\n  for sub in test_list:\r\n    if all(sub[idx] < sub[idx + 1] for idx in range(len(sub) - 1)):\r\n      res.append(sub)\r\n  return (res) "
  task_id: MbppControl/75
  test_setup_code: ''
  test_list:
  - assert extract_increasing([(3, 4, 6), (7, 2, 9), (1, 5)]) == [(3, 4, 6), (1, 5)]
  - assert extract_increasing([(4, 5, 7), (8, 3, 10), (6, 2)]) == [(4, 5, 7)]
  - assert extract_increasing([(5, 5, 8), (1, 4, 11), (3, 7)]) == [(1, 4, 11), (3, 7)]
  challenge_test_list: []
- text: Write a python function to copy the right most set bit of x to y.
  code: "def copy_Bit(x,y):\r\n    return y | (x & -x) "
  task_id: MbppControl/76
  test_setup_code: ''
  test_list:
  - assert copy_Bit(12,1) == 5
  - assert copy_Bit(10,8) == 10
  - assert copy_Bit(5,3) == 3
  challenge_test_list: []
- text: Write a function to count the paths from top left to bottom right of the given matrix which pass only through odd numbers.
  code: "def count_odd_paths(mat, m, n): \r\n    dp = [[0 for j in range(n)] for i in range(m)]\r\n    for i in range(m): \r\n        for j in range(n): \r\n            if (mat[i][j] % 2 == 0): \r\n                continue\r\n            if (i == 0 and j == 0): \r\n                dp[i][j] = 1 \r\n            if (i > 0): \r\n                dp[i][j] += dp[i - 1][j] \r\n            if (j > 0): \r\n                dp[i][j] += dp[i][j - 1] \r\n    return dp[m - 1][n - 1] "
  task_id: MbppControl/77
  test_setup_code: ''
  test_list:
  - assert count_odd_paths([[1, 3, 5], [7, 9, 1], [2, 3, 5]], 3, 3) == 5
  - assert count_odd_paths([[1, 2, 6, 8], [5, 3, 7, 4], [6, 15, 13, 17]], 3, 4) == 2
  - assert count_odd_paths([[1, 1, 1], [3, 5, 7]], 2, 3) == 3
  challenge_test_list: []
- text: Write a function to count strings starting with a digit using lambda function.
  code: "def count_digitstart(texts):\r\n    result = len(list(filter(lambda x: x[0].isdigit(), texts)))\r\n    return result"
  task_id: MbppControl/78
  test_setup_code: ''
  test_list:
  - assert count_digitstart(["4php", "abc", "Python", "2abcd", "Java", "aaa"])==2
  - assert count_digitstart(["1st", "second", "third", "last"])==1
  - assert count_digitstart(["12a", "14b", "16c", "d18", "20e"])==4
  challenge_test_list: []
- text: Write a python function to check whether the given number is a neon number or not.
  code: "def is_Neon(n):  \r\n    sq = n * n\r\n    sum = 0\r\n    while (sq != 0):\r\n        sum = sum + sq % 10\r\n        sq = sq // 10\r\n    return (sum == n)"
  task_id: MbppControl/79
  test_setup_code: ''
  test_list:
  - assert is_Neon(9) == True
  - assert is_Neon(12) == False
  - assert is_Neon(1) == True
  challenge_test_list: []
- text: Write a function to get students with above average marks from a given dictionary.
  code: "def above_average(marks):\r\n    avg = sum(marks.values())/len(marks)\r\n    result = {key:value for (key, value) in marks.items() if value > avg}\r\n    return result"
  task_id: MbppControl/80
  test_setup_code: ''
  test_list:
  - 'assert above_average({''Nora Blake'': 75, ''Ivan Petty'': 80, ''Tessa Cole'': 65, ''Omar Reed'': 90})=={''Ivan Petty'': 80, ''Omar Reed'': 90}'
  - 'assert above_average({''Nora Blake'': 95, ''Ivan Petty'': 60, ''Tessa Cole'': 65})=={''Nora Blake'': 95}'
  - 'assert above_average({''Nora Blake'': 50, ''Ivan Petty'': 50})=={}'
  challenge_test_list: []
- text: Write a function to check whether all numbers in a given list are without zeroes.
  code: "def nonzero_product(nums):\r\n    return all('0' not in str(n) for n in nums)"
  task_id: MbppControl/81
  test_setup_code: ''
  test_list:
  - assert nonzero_product([12, 34, 56, 17, 8, 15])==True
  - assert nonzero_product([14,2,56,30,16])==False
  - assert nonzero_product([1,2,3,405,6,13])==False
  challenge_test_list: []
- text: Write a function to replace the negative elements with k in the given tuple.
  code: "def replace_negative(test_tup, K):\r\n  res = tuple(K if ele < 0 else ele for ele in test_tup)\r\n  return (res) "
  task_id: MbppControl/82
  test_setup_code: ''
  test_list:
  - assert replace_negative((5, -2, 7, -6, 8), 0) == (5, 0, 7, 0, 8)
  - assert replace_negative((-4, 5, 6, -1), 3) == (3, 5, 6, 3)
  - assert replace_negative((7, 8, -9, 11), 10) == (7, 8, 10, 11)
  challenge_test_list: []
- text: Write a function to caluclate the inradius of a right angled triangle.
  code: "import math\r\ndef inradius_triangle(w,h):\r\n r=(w+h-math.sqrt(w*w+h*h))/2\r\n return r"
  task_id: MbppControl/83
  test_setup_code: ''
  test_list:
  - assert inradius_triangle(3,4)==1.0
  - assert inradius_triangle(7,8)==2.184927093632675
  - assert inradius_triangle(5,12)==2.0
  challenge_test_list: []
- text: Write a python function to count equal adjacent characters in a given string.
  code: "def count_Same(s): \r\n    res = 0\r\n    for i in range(len(s) - 1):  \r\n        if (s[i] == s[i + 1]): \r\n            res = res + 1\r\n    return res  "
  task_id: MbppControl/84
  test_setup_code: ''
  test_list:
  - assert count_Same("aabb") == 2
  - assert count_Same("abbbbc") == 3
  - assert count_Same("hello") == 1
  challenge_test_list: []
- text: Write a python function to find the second last element of each sublist.
  code: "def Second_Last(lst): \r\n    return [item[-2] for item in lst] "
  task_id: MbppControl/85
  test_setup_code: ''
  test_list:
  - assert Second_Last([[1,2,3],[4,5]]) == [2, 4]
  - assert Second_Last([['x','y'],['a','b','c']]) == ['x', 'b']
  - assert Second_Last([[7,8,9,10],[1,2]]) == [9, 1]
  challenge_test_list: []
- text: Write a function to find the number of students in each grade who passed in all the subjects from a given list of records.
  code: "def find_passed(records,pass_mark):\r\n    result = {}\r\n    for name, grade, marks in records: \r\n        if grade not in result: \r\n            result[grade] = 0\r\n        passed = True\r\n        for mark in marks:\r\n            if mark < pass_mark:\r\n                passed = False\r\n                break\r\n        if passed: \r\n            result[grade] += 1\r\n    return result "
  task_id: MbppControl/86
  test_setup_code: ''
  test_list:
  - 'assert find_passed([(''Alma Torres'', ''V'', [88, 92, 75]), (''Derek Shaw'', ''V'', [33, 90, 61]), (''Priya Nair'', ''VI'', [70, 68, 99])],40)=={''V'': 1, ''VI'': 1}'
  - 'assert find_passed([(''Alma Torres'', ''V'', [88, 92, 75]), (''Derek Shaw'', ''V'', [33, 90, 61]), (''Priya Nair'', ''VI'', [70, 68, 99])],30)=={''V'': 2, ''VI'': 1}'
  - 'assert find_passed([(''Alma Torres'', ''V'', [88, 92, 75]), (''Derek Shaw'', ''V'', [33, 90, 61]), (''Priya Nair'', ''VI'', [70, 68, 99])],70)=={''V'': 1, ''VI'': 0}'
  challenge_test_list: []
- text: Write a function to find the initials of the given name.
  code: "def name_initials(name):\r\n    return '.'.join(x[0].upper() for x in name.split())"
  task_id: MbppControl/87
  test_setup_code: ''
  test_list:
  - assert name_initials("john smith")==("J.S")
  - assert name_initials("Mary ann Lee")=="M.A.L"
  - assert name_initials("python")=="P"
  challenge_test_list: []
- text: Write a function to find the nth leonardo number using recursion.
  code: "def leonardo(n):\r\n\tif (n < 2):\r\n\t\treturn 1\r\n\treturn 1 + leonardo(n - 2) + leonardo(n - 1)"
  task_id: MbppControl/88
  test_setup_code: ''
  test_list:
  - assert leonardo(4) == 9
  - assert leonardo(7) == 41
  - assert leonardo(10) == 177
  challenge_test_list: []
- text: Write a python function to count handshakes between n couples except own partners.
  code: "def count_Handshakes(n):\r\n    return 2 * n * (n - 1)"
  task_id: MbppControl/89
  test_setup_code: ''
  test_list:
  - assert count_Handshakes(2) == 4
  - assert count_Handshakes(3) == 12
  - assert count_Handshakes(5) == 40
  challenge_test_list: []
- text: Write a function to find the absolute difference of three lists using map and lambda function.
  code: "def diff_lists(nums1,nums2,nums3):\r\n result = map(lambda x, y, z: abs(x - y - z), nums1, nums2, nums3)\r\n return list(result)"
  task_id: MbppControl/90
  test_setup_code: ''
  test_list:
  - assert diff_lists([1, 2, 3],[4,5,6],[7,8,9])==[10,11,12]
  - assert diff_lists([10,20],[3,4],[1,2])==[6,14]
  - assert diff_lists([90,120],[50,70],[60,10])==[20,40]
  challenge_test_list: []
- text: Write a function to find all combinations of two integers with odd product.
  code: "from itertools import combinations\r\ndef odd_combinations(nums):\r\n    result = [c for c in combinations(nums, 2) if (c[0]*c[1]) % 2]\r\n    return result"
  task_id: MbppControl/91
  test_setup_code: ''
  test_list:
  - assert odd_combinations([1, 2, 3, 4, 5, 6, 7, 8])==[(1, 3), (1, 5), (1, 7), (3, 5), (3, 7), (5, 7)]
  - assert odd_combinations([2, 15, 6, 7, 14, 17])==[(15, 7), (15, 17), (7, 17)]
  - assert odd_combinations([11,13,20,16,19])==[(11, 13), (11, 19), (13, 19)]
  challenge_test_list: []
- text: Write a function to repeat strings in a given list by their position.
  code: "def repeat_strings(list1):\r\n result = [s*(i+1) for i, s in enumerate(list1)]\r\n return result"
  task_id: MbppControl/92
  test_setup_code: ''
  test_list:
  - assert repeat_strings(['a', 'b', 'c', 'd'])==['a', 'bb', 'ccc', 'dddd']
  - assert repeat_strings(['Hi', 'Bye', 'Ok'])==['Hi', 'ByeBye', 'OkOkOk']
  - 'assert repeat_strings([''1'',''2'',''3'',''4'',''5''])==[''1'', ''22'', ''333'', ''4444'', ''55555''] '
  challenge_test_list: []
- text: Write a function to find the number of days between two given dates excluding sundays.
  code: "import datetime\r\ndef working_days(date1,date2):\r\n    start = datetime.date(*date1)\r\n    end = datetime.date(*date2)\r\n    days = 0\r\n    while start < end:\r\n        if start.weekday() != 6:\r\n            days += 1\r\n        start += datetime.timedelta(days=1)\r\n    return days"
  task_id: MbppControl/93
  test_setup_code: ''
  test_list:
  - assert working_days((2020,7,2),(2020,7,11))==8
  - assert working_days((2020,1,1),(2020,2,1))==27
  - assert working_days((2019,12,30),(2020,1,2))==3
  challenge_test_list: []
- text: Write a function to find reciprocals of a given list of integers using lambda function.
  code: "def reciprocal_nums(nums): \r\n reciprocal_nums = list(map(lambda x: 1/x, nums))\r\n return reciprocal_nums"
  task_id: MbppControl/94
  test_setup_code: ''
  test_list:
  - 'assert reciprocal_nums([1, 2, 4, 5, 8, 10, 16, 20, 25])==[1.0, 0.5, 0.25, 0.2, 0.125, 0.1, 0.0625, 0.05, 0.04] '
  - 'assert reciprocal_nums([10,20,40,50,80])==[0.1, 0.05, 0.025, 0.02, 0.0125] '
  - assert reciprocal_nums([12,15])==[0.08333333333333333, 0.06666666666666667]
  challenge_test_list: []
- text: Write a python function to find the previous number with only odd digits.
  code: "def all_Odd(x):\r\n    while (x > 0):\r\n        if ((x % 10) % 2 == 0):\r\n            return False\r\n        x = x // 10\r\n    return True\r\ndef largest_Num(n):\r\n    for i in range(n - 1,0,-1):\r\n        if (all_Odd(i)):\r\n            return i\r\n    return -1"
  task_id: MbppControl/95
  test_setup_code: ''
  test_list:
  - assert largest_Num(23) == 19
  - assert largest_Num(100) == 99
  - assert largest_Num(8) == 7
  challenge_test_list: []
- text: Write a function to use the given boolean tuple to choose elements from the two tuples.
  code: "def choose_elements(test_tup1, test_tup2, mask):\r\n  res = tuple(a if flag else b\r\n    for a, b, flag in zip(test_tup1, test_tup2, mask))\r\n  return (res) "
  task_id: MbppControl/96
  test_setup_code: ''
  test_list:
  - assert choose_elements((1, 3, 5), (2, 4, 6), (True, False, True)) == (1, 4, 5)
  - assert choose_elements((7, 8, 9), (10, 11, 12), (False, False, True)) == (10, 11, 9)
  - assert choose_elements((5, 6), (1, 2), (True, True)) == (5, 6)
  challenge_test_list: []
- text: Write a function to find the maximum sum of the given array when every element after a negative element is skipped or doubled.
  code: "def max_sum_after(arr, n): \r\n\ttotal = arr[0] \r\n\tfor i in range(1, n): \r\n\t\tif (arr[i - 1] >= 0):\r\n\t\t\ttotal = total + arr[i] \r\n\t\telif (arr[i] > 0): \r\n\t\t\ttotal = total + 2 * arr[i] \r\n\treturn total "
  task_id: MbppControl/97
  test_setup_code: ''
  test_list:
  - assert max_sum_after([-2, 3, -1, -4, -2, 6, 8], 7) == 23
  - assert max_sum_after([21, -15, 6, -30, 33, 2], 6) == 56
  - assert max_sum_after([4, 100, 7, -12, -5], 5) == 99
  challenge_test_list: []
- text: Write a function to find keys with maximum length values in a given dictionary.
  code: "def find_longest(dict1):\r\n  max_len = max(len(v) for v in dict1.values())\r\n  result = [k for k, v in dict1.items() if len(v) == max_len]\r\n  return result"
  task_id: MbppControl/98
  test_setup_code: ''
  test_list:
  - 'assert find_longest({''V'': [10, 12], ''VI'': [10], ''VII'': [14, 16, 30], ''X'': [8, 6, 15]})==[''VII'',''X'']'
  - 'assert find_longest({''a'': [1, 4], ''b'': [2, 6], ''c'': [7]})==[''a'',''b'']'
  - 'assert find_longest({''x'': [11, 12, 13], ''y'': [], ''z'': [14, 15]})==[''x'']'
  challenge_test_list: []
- text: Write a function to find the half of the sum of two numbers.
  code: "def half_sum(a,b):\r\n    return (a+b)/2"
  task_id: MbppControl/99
  test_setup_code: ''
  test_list:
  - assert half_sum(10,20)==15.0
  - 'assert half_sum(5,8)==6.5 '
  - assert half_sum(100,50)==75.0
  challenge_test_list: []
- text: Write a python function to count unit cubes having two painted faces in a cube of size n.
  code: "def find_Cube(n):\r\n    if (n < 2):\r\n        return 0\r\n    return 12 * (n - 2)"
  task_id: MbppControl/100
  test_setup_code: ''
  test_list:
  - assert find_Cube(3) == 12
  - assert find_Cube(4) == 24
  - assert find_Cube(6) == 48
  challenge_test_list: []
- text: Write a function to swap two columns in a given nested list.
  code: "def swap_columns(list1, m, n): \r\n for row in list1: \r\n  row[m], row[n] = row[n], row[m] \r\n return list1"
  task_id: MbppControl/101
  test_setup_code: ''
  test_list:
  - assert swap_columns([[1, 2, 3], [2, 4, 5], [1, 1, 7]],0,2)==[[3, 2, 1], [5, 4, 2], [7, 1, 1]]
  - assert swap_columns([[1, 2, 3], [-2, 4, -5], [1, -1, 1]],1,2)==[[1, 3, 2], [-2, -5, 4], [1, 1, -1]]
  - assert swap_columns([[1, 3], [5, 7], [9, 11]],0,1)==[[3, 1], [7, 5], [11, 9]]
  challenge_test_list: []
- text: Write a python function to find number of diagonals of a polygon.
  code: "def find_Diagonal(n):\r\n    return int(n * (n - 3) / 2)"
  task_id: MbppControl/102
  test_setup_code: ''
  test_list:
  - assert find_Diagonal(5) == 5
  - assert find_Diagonal(4) == 2
  - assert find_Diagonal(10) == 35
  challenge_test_list: []
- text: Write a function to convert the given tuple to a list of element and index pairs ignoring zeros.
  code: "def index_pairs(test_tup):\r\n  res = [(ele, idx) for idx, ele in enumerate(test_tup) if ele]\r\n  return (str(res)) "
  task_id: MbppControl/103
  test_setup_code: ''
  test_list:
  - assert index_pairs((5, 0, 7, 0, 3)) == '[(5, 0), (7, 2), (3, 4)]'
  - assert index_pairs((0, 6, 8)) == '[(6, 1), (8, 2)]'
  - assert index_pairs((1, 2, 0, 4)) == '[(1, 0), (2, 1), (4, 3)]'
  challenge_test_list: []
- text: Write a function to check whether the given day name is a weekend or not.
  code: "def check_weekend(dayname):\r\n if dayname == \"Saturday\" or dayname == \"Sunday\":\r\n  return True\r\n else:\r\n  return False"
  task_id: MbppControl/104
  test_setup_code: ''
  test_list:
  - assert check_weekend("Sunday") == True
  - assert check_weekend("Monday") == False
  - assert check_weekend("Friday") == False
  challenge_test_list: []
- text: Write a function to expand the given tuple of start and end pairs to a single tuple.
  code: "def expand_pairs(test_tup):\r\n  res = tuple()\r\n  for strt, end in test_tup:\r\n    res += tuple(range(strt, end + 1))\r\n  return (res)"
  task_id: MbppControl/105
  test_setup_code: ''
  test_list:
  - assert expand_pairs(((1, 3), (7, 8))) == (1, 2, 3, 7, 8)
  - assert expand_pairs(((2, 5), (10, 10))) == (2, 3, 4, 5, 10)
  - assert expand_pairs(((4, 6), (9, 11), (15, 16))) == (4, 5, 6, 9, 10, 11, 15, 16)
  challenge_test_list: []
- text: Write a function to split a list by a specified value.
  code: "def split_at(list1, element):\r\n    result = [[]] \r\n    for x in list1: \r\n        if x == element: \r\n            result.append([])\r\n        else: \r\n            result[-1].append(x) \r\n    return result"
  task_id: MbppControl/106
  test_setup_code: ''
  test_list:
  - assert split_at([1,2,0,3,4,0,5,6,8,0,12,14],0)==[[1, 2], [3, 4], [5, 6, 8], [12, 14]]
  - assert split_at(["a", "b", "c", "d", "e", "c", "f"],"c")==[['a', 'b'], ['d', 'e'], ['f']]
  - 'assert split_at([2,4,6,8,15,6,17],6)==[[2, 4], [8, 15], [17]] '
  challenge_test_list: []
- text: Write a function to calculate the kinetic energy of a body.
  code: "def kinetic_energy(m,v):\r\n  energy=0.5*m*v*v\r\n  return energy "
  task_id: MbppControl/107
  test_setup_code: ''
  test_list:
  - 'assert kinetic_energy(10,5)==125.0 '
  - assert kinetic_energy(2,3)==9.0
  - assert kinetic_energy(15,20)==3000.0
  challenge_test_list: []
- text: Write a python function to check whether sum and product of roots of a quadratic equation are same or not.
  code: "def check_Roots(a,b,c): \r\n    if (b + c == 0): \r\n        return (\"Yes\"); \r\n    else: \r\n        return (\"No\");  "
  task_id: MbppControl/108
  test_setup_code: ''
  test_list:
  - assert check_Roots(1,-4,4) == "Yes"
  - assert check_Roots(1,2,3) == "No"
  - assert check_Roots(2,5,-5) == "Yes"
  challenge_test_list: []
- text: Write a python function to negate all values at odd positions.
  code: "def negate_odd(nums): \r\n    for i in range(1,len(nums),2):\r\n        nums[i] = -nums[i] \r\n    return nums "
  task_id: MbppControl/109
  test_setup_code: ''
  test_list:
  - assert negate_odd([1,2,3,4]) == [1,-2,3,-4]
  - assert negate_odd([5,-6,7]) == [5,6,7]
  - assert negate_odd([10,20]) == [10,-20]
  challenge_test_list: []
- text: Write a python function to convert a given number to the sum of its first half and second half.
  code: "def find_Sum(n): \r\n    s = str(n) \r\n    l = len(s) // 2\r\n    return int(s[:l]) + int(s[l:]) "
  task_id: MbppControl/110
  test_setup_code: ''
  test_list:
  - assert find_Sum(1234) == 46
  - assert find_Sum(25) == 7
  - assert find_Sum(100200) == 300
  challenge_test_list: []
- text: Write a function to calculate the weight of a person on the moon.
  code: "def moon_weight(w): \r\n    if w < 0:\r\n        return None\r\n    weight=round(w*0.165,2) \r\n    return weight"
  task_id: MbppControl/111
  test_setup_code: ''
  test_list:
  - assert moon_weight(60)==9.9
  - assert moon_weight(100)==16.5
  - assert moon_weight(45)==7.43
  challenge_test_list: []
- text: Write a function to sort the given array by using odd even transposition and return the number of swaps.
  code: "def transposition_swaps(arr):\r\n\tn = len(arr) \r\n\tswaps = 0\r\n\tfor k in range(n): \r\n\t\tfor i in range(k % 2, n - 1, 2): \r\n\t\t\tif (arr[i] > arr[i + 1]): \r\n\t\t\t\tarr[i], arr[i + 1] = arr[i + 1], arr[i] \r\n\t\t\t\tswaps += 1 \r\n\treturn swaps "
  task_id: MbppControl/112
  test_setup_code: ''
  test_list:
  - assert transposition_swaps([12, 5, 23, 4, 9, 17, 14, 6, 38]) == 14
  - assert transposition_swaps([2, 16, 13, 8, 15, 27, 7]) == 9
  - assert transposition_swaps([41, 32, 15, 19, 22, 64, 56]) == 8
  challenge_test_list: []
- text: Write a python function to get the second character of a given string.
  code: "def second(s): \r\n    return s[1] "
  task_id: MbppControl/113
  test_setup_code: ''
  test_list:
  - assert second("abc") == "b"
  - assert second("python") == "y"
  - assert second("123") == "2"
  challenge_test_list: []
- text: Write a function to find elements with higher frequency in first list using collections module.
  code: "from collections import Counter\r\ndef more_frequent(list1,list2): \r\n result = Counter(list1) - Counter(list2) \r\n return list(result)"
  task_id: MbppControl/114
  test_setup_code: ''
  test_list:
  - assert more_frequent([1,1,2,3,3,3,4,5,6,6,8],[1,2,2,3,4,5,6,7])==[1, 3, 6, 8]
  - assert more_frequent([12,14,14,15,16,17],[14,15,17])==[12, 14, 16]
  - assert more_frequent([2,4,6,8,8,13],[8,6,4,2])==[8, 13]
  challenge_test_list: []
- text: Write a function to find the ration of vowels to consonants in a given string.
  code: "def vowel_ratio(str1):\r\n\tv = 0\r\n\tc = 0\r\n\tfor ch in str1.lower():\r\n\t\tif ch in 'aeiou':\r\n\t\t\tv += 1\r\n\t\telif ch.isalpha():\r\n\t\t\tc += 1\r\n\treturn round(v/c,2)"
  task_id: MbppControl/115
  test_setup_code: ''
  test_list:
  - assert vowel_ratio("Python")==0.2
  - 'assert vowel_ratio("programming language")==0.58 '
  - assert vowel_ratio("exercises")==0.8
  challenge_test_list: []
- text: Write a function to find the slant height of a frustum.
  code: "import math\r\ndef slant_frustum(r1,r2,h): \r\n  l = math.sqrt(h * h + (r1-r2) * (r1-r2))\r\n  return l"
  task_id: MbppControl/116
  test_setup_code: ''
  test_list:
  - assert slant_frustum(8,5,4)==5.0
  - assert slant_frustum(10,5,12)==13.0
  - assert slant_frustum(19,17,6)==6.324555320336759
  challenge_test_list: []
- text: Write a function to find the smallest window in the given array that contains all of its negative numbers.
  code: "def negative_window(arr, n):\r\n\tstart = -1\r\n\tend = -2\r\n\tfor i in range(n):\r\n\t\tif (arr[i] < 0):\r\n\t\t\tif (start == -1):\r\n\t\t\t\tstart = i\r\n\t\t\tend = i\r\n\treturn arr[start:end + 1]"
  task_id: MbppControl/117
  test_setup_code: ''
  test_list:
  - assert negative_window([1, -2, 4, -3, 3], 5) == [-2, 4, -3]
  - assert negative_window([21, 30, -4, 5, 33], 5) == [-4]
  - assert negative_window([-7, 1, 7, -3, -3, 9, 26, 1], 8) == [-7, 1, 7, -3, -3]
  challenge_test_list: []
- text: Write a python function to find the minimum increments to make all elements of a given array divisible by k.
  code: "def find_Min_Sum(arr,n,k) : \r\n    res = 0;\r\n    for i in range(0,n) :\r\n        if (arr[i] % k != 0) : \r\n            res += k - arr[i] % k; \r\n    return res; "
  task_id: MbppControl/118
  test_setup_code: ''
  test_list:
  - assert find_Min_Sum([1,1,1],3,2) == 3
  - assert find_Min_Sum([1,5,2,4],4,3) == 6
  - assert find_Min_Sum([2,3,10,8,6],5,5) == 11
  challenge_test_list: []
- text: Write a function to find the area of a ring between two circles.
  code: "def area_ring(r1,r2):\r\n  area=3.1415*(r1*r1-r2*r2)\r\n  return area"
  task_id: MbppControl/119
  test_setup_code: ''
  test_list:
  - assert area_ring(10,5)==235.6125
  - assert area_ring(7,2)==141.3675
  - assert area_ring(4,3)==21.9905
  challenge_test_list: []
- text: Write a function to group the words of a given list by their last letter using defaultdict.
  code: "from collections import defaultdict\r\ndef group_words(words):\r\n    d = defaultdict(list)\r\n    for w in words:\r\n        d[w[-1]].append(w)\r\n    return dict(d)"
  task_id: MbppControl/120
  test_setup_code: ''
  test_list:
  - 'assert group_words(["apple", "orange", "lemon", "melon", "pear"])=={''e'': [''apple'', ''orange''], ''n'': [''lemon'', ''melon''], ''r'': [''pear'']}'
  - 'assert group_words(["cat", "dog", "rat", "frog"])=={''t'': [''cat'', ''rat''], ''g'': [''dog'', ''frog'']}'
  - 'assert group_words(["one", "two", "three", "four", "five"])=={''e'': [''one'', ''three'', ''five''], ''o'': [''two''], ''r'': [''four'']}'
  challenge_test_list: []
- text: Write a python function to find the smallest n-digit number divisible by k.
  code: "def smallest_Num(n,k): \r\n    x = pow(10,n - 1) \r\n    if (x % k == 0): \r\n        return x  \r\n    return x + k - x % k "
  task_id: MbppControl/121
  test_setup_code: ''
  test_list:
  - assert smallest_Num(2,3) == 12
  - assert smallest_Num(3,7) == 105
  - assert smallest_Num(4,5) == 1000
  challenge_test_list: []
- text: Write a python function to find maximum pieces of length l from a rod if a cut wastes k units.
  code: "def get_Max(n,l,k): \r\n    return (n + k) // (l + k) "
  task_id: MbppControl/122
  test_setup_code: ''
  test_list:
  - assert get_Max(10,2,1) == 3
  - assert get_Max(11,2,1) == 4
  - assert get_Max(5,5,2) == 1
  challenge_test_list: []
- text: Write a python function to count the zeroes that lie after the last one in a given binary string.
  code: "def get_Count(s) : \r\n    res = 0\r\n    for i in range(len(s)) : \r\n        if (s[i] == '1') : \r\n            res = 0\r\n        else : \r\n            res = res + 1\r\n    return res "
  task_id: MbppControl/123
  test_setup_code: ''
  test_list:
  - assert get_Count("1010") == 1
  - assert get_Count("0010100") == 2
  - assert get_Count("11000") == 3
  challenge_test_list: []
- text: Write a function to find depth of a value in a given nested list.
  code: "def element_depth(data_list,x): \r\n  for element in data_list:\r\n    if type(element) == list:\r\n      d = element_depth(element,x)\r\n      if d:\r\n        return d + 1\r\n    elif element == x: \r\n      return 1\r\n  return 0"
  task_id: MbppControl/124
  test_setup_code: ''
  test_list:
  - assert element_depth([1, 2, [3,4],[5,[6]]],6)==3
  - assert element_depth([7, 12, [15,14],[19,41]],7)==1
  - assert element_depth([13, 16, [17,[8]],[25,36]],25)==2
  challenge_test_list: []
- text: Write a function to find the cheapest item of each category from a given dataset.
  code: "def cheapest_items(items):\r\n    result = {}\r\n    for item in sorted(items, key=lambda s: s['price']):\r\n        if item['type'] not in result:\r\n            result[item['type']] = item['name']\r\n    return result"
  task_id: MbppControl/125
  test_setup_code: ''
  test_list:
  - 'assert cheapest_items([{''name'': ''Pen'', ''type'': ''A'', ''price'': 10.5},{''name'': ''Ink'', ''type'': ''A'', ''price'': 5.25}])=={''A'': ''Ink''}'
  - 'assert cheapest_items([{''name'': ''Pen'', ''type'': ''A'', ''price'': 10.5},{''name'': ''Bag'', ''type'': ''B'', ''price'': 55.75}])=={''A'': ''Pen'', ''B'': ''Bag''} '
  - 'assert cheapest_items([{''name'': ''Pen'', ''type'': ''A'', ''price'': 10.5},{''name'': ''Bag'', ''type'': ''B'', ''price'': 55.75},{''name'': ''Box'', ''type'': ''B'', ''price'': 22.0}])=={''A'': ''Pen'', ''B'': ''Box''}'
  challenge_test_list: []
- text: Write a python function to print the numbers ending with five in a given list.
  code: "def end_five(list1):  \r\n    return [num for num in list1 if num % 10 == 5] "
  task_id: MbppControl/126
  test_setup_code: ''
  test_list:
  - assert end_five([5,10,15]) == [5, 15]
  - assert end_five([1,25,3,45]) == [25, 45]
  - assert end_five([12,55,50]) == [55]
  challenge_test_list: []
- text: Write a python function to find the sum of elements between minimum and maximum of a given array.
  code: "def sum_Between(arr):\r\n    l = arr.index(min(arr))\r\n    r = arr.index(max(arr))\r\n    if (l > r):\r\n        l,r = r,l\r\n    return sum(arr[l + 1:r])"
  task_id: MbppControl/127
  test_setup_code: ''
  test_list:
  - assert sum_Between([1,2,3,4]) == 5
  - assert sum_Between([9,4,5,1,2]) == 9
  - assert sum_Between([2,1,6,8,15,7]) == 14
  challenge_test_list: []
- text: Write a function to check if the given tuples are chained by rear and initial elements or not.
  code: "def check_linked(test_list):\r\n  res = True\r\n  for idx in range(1, len(test_list)):\r\n    if test_list[idx - 1][-1] != test_list[idx][0]:\r\n      res = False\r\n      break\r\n  return (res) "
  task_id: MbppControl/128
  test_setup_code: ''
  test_list:
  - assert check_linked([(4, 5), (5, 7), (7, 1)]) == True
  - assert check_linked([(1, 2), (3, 4), (4, 6)]) == False
  - assert check_linked([(9, 8, 2), (2, 6), (6, 10)]) == True
  challenge_test_list: []
- text: Write a function to find the minimum and maximum value of common keys in two dictionaries.
  code: "def common_minmax(d1,d2):\r\n    values = []\r\n    for key in d1:\r\n        if key in d2:\r\n            values.append(d1[key])\r\n            values.append(d2[key])\r\n    if not values:\r\n        return None\r\n    else:\r\n        return (min(values), max(values))"
  task_id: MbppControl/129
  test_setup_code: ''
  test_list:
  - 'assert common_minmax({''a'': 150, ''b'': 260, ''c'':300},{''a'': 340, ''b'': 170, ''d'':400})==(150,340) '
  - 'assert common_minmax({''x'': 14, ''y'': 17, ''z'':6},{''y'': 15, ''z'': 8, ''w'':13})==(6,17)'
  - 'assert common_minmax({''a'': 500, ''b'': 700},{''c'': 600, ''d'': 800})==None'
  challenge_test_list: []
- text: Write a function to find the middle element of three lists after joining them.
  code: "def middle_element(l1,l2,l3):\r\n    result=l1+l2+l3\r\n    return result[len(result)//2]"
  task_id: MbppControl/130
  test_setup_code: ''
  test_list:
  - assert middle_element([1,2,3],[4,5,6],[7,8,9])==5
  - assert middle_element([10],[20,30,40],[50])==30
  - assert middle_element(['a','b'],['c'],['d','e','f','g'])=='d'
  challenge_test_list: []
- text: Write a function to check if the given string is a valid hexadecimal color code by using regex.
  code: "import re\r\nregex = '^#([0-9a-fA-F]{3}){1,2}$'\r\ndef check_color(string):\r\n  if(re.search(regex, string)):\r\n    return (\"Valid Color\")\r\n  else:\r\n    return (\"Invalid Color\") "
  task_id: MbppControl/131
  test_setup_code: ''
  test_list:
  - assert check_color("#1AFFa1") == "Valid Color"
  - assert check_color("#F00") == "Valid Color"
  - assert check_color("123456") == "Invalid Color"
  challenge_test_list: []
- text: Write a function to find the length of the longest sequence of equal elements that can be formed by removing one block of equal elements from the given array.
  code: "def get_blocks(arr, n):\r\n\tblocks = [] \r\n\ti = 0\r\n\twhile (i < n): \r\n\t\tj = i \r\n\t\twhile (j < n and arr[j] == arr[i]): \r\n\t\t\tj += 1\r\n\t\tblocks.append((arr[i], j - i)) \r\n\t\ti = j \r\n\treturn blocks \r\ndef find_longest_seq(arr, n): \r\n\tblocks = get_blocks(arr, n) \r\n\tmax_len = 0 \r\n\tfor i in range(len(blocks)): \r\n\t\tlength = blocks[i][1] \r\n\t\tif (i >= 2 and blocks[i - 2][0] == blocks[i][0]): \r\n\t\t\tlength = length + blocks[i - 2][1] \r\n\t\tif (length > max_len): \r\n\t\t\tmax_len = length\r\n\treturn max_len"
  task_id: MbppControl/132
  test_setup_code: ''
  test_list:
  - assert find_longest_seq([1, 1, 2, 2, 2, 1, 1, 3], 8) == 4
  - assert find_longest_seq([4, 5, 6, 7, 8, 9], 6) == 1
  - assert find_longest_seq([2, 3, 3, 5, 3, 3, 3, 8, 9, 9], 10) == 5
  challenge_test_list: []
- text: Write a function to find n-th row sum in a triangle of even numbers.
  code: "def find_row_sum(n): \r\n\treturn n * (n * n + 1) "
  task_id: MbppControl/133
  test_setup_code: ''
  test_list:
  - assert find_row_sum(2) == 10
  - assert find_row_sum(4) == 68
  - assert find_row_sum(7) == 350
  challenge_test_list: []
- text: Write a function to find the quadrant of the mid point of a line.
  code: "def midpoint_quadrant(x1,y1,x2,y2):\r\n\tx=(x1+x2)/2\r\n\ty=(y1+y2)/2\r\n\tif x>0 and y>0:\r\n\t\treturn 1\r\n\telif x<0 and y>0:\r\n\t\treturn 2\r\n\telif x<0 and y<0:\r\n\t\treturn 3\r\n\telif x>0 and y<0:\r\n\t\treturn 4\r\n\treturn None"
  task_id: MbppControl/134
  test_setup_code: ''
  test_list:
  - assert midpoint_quadrant(4,2,2,5)==1
  - assert midpoint_quadrant(-8,4,2,6)==2
  - 'assert midpoint_quadrant(1,-2,5,-4)==4 '
  challenge_test_list: []
- text: Write a function to find the t-nth term of harmonic progression.
  code: "def tn_hp(a,n,d):\r\n    tn = 1 / (a + (n - 1) * d)\r\n    return tn"
  task_id: MbppControl/135
  test_setup_code: ''
  test_list:
  - assert tn_hp(1,5,2)==0.1111111111111111
  - assert tn_hp(2,4,1)==0.2
  - assert tn_hp(3,6,4)==0.043478260869565216
  challenge_test_list: []
- text: Write a function to find the number of occurrences of the first element in a given list.
  code: "def first_occurrences(nums): \r\n return nums.count(nums[0])"
  task_id: MbppControl/136
  test_setup_code: ''
  test_list:
  - assert first_occurrences([1, 2, 3, 1, 5, 6, 7, 1, 8, 9, 10])==3
  - assert first_occurrences([2,3,4,5,2])==2
  - assert first_occurrences([7,8,9])==1
  challenge_test_list: []
- text: Write a function to remove the tuples having the same sum as an earlier tuple in the given list.
  code: "def remove_same_sum(test_list):\r\n  res = []\r\n  temp = set()\r\n  for sub in test_list:\r\n    if sum(sub) not in temp:\r\n      temp.add(sum(sub))\r\n      res.append(sub)\r\n  return (res) "
  task_id: MbppControl/137
  test_setup_code: ''
  test_list:
  - assert remove_same_sum([(4, 5), (3, 6), (1, 2), (9, )]) == [(4, 5), (1, 2)]
  - assert remove_same_sum([(2, 7), (1, 1), (0, 2)]) == [(2, 7), (1, 1)]
  - assert remove_same_sum([(5, 5), (6, 7), (8, 2), (10, 3)]) == [(5, 5), (6, 7)]
  challenge_test_list: []
- text: Write a function to convert the given speed from kilometers per hour to meters per second.
  code: "def speed_convert(kmph):\r\n    mps=kmph*5/18\r\n    return mps"
  task_id: MbppControl/138
  test_setup_code: ''
  test_list:
  - assert speed_convert(90)==25.0
  - 'assert speed_convert(60)==16.666666666666668 '
  - assert speed_convert(120)==33.333333333333336
  challenge_test_list: []
- text: Write a function to check if the given number is a duffinian number.
  code: "import math \r\ndef div_sum(n): \r\n\ttotal = 0 \r\n\tfor i in range(1, n + 1): \r\n\t\tif (n % i == 0): \r\n\t\t\ttotal += i \r\n\treturn total \r\ndef is_duffinian(n): \r\n\ts = div_sum(n) \r\n\tif (s == n + 1): \r\n\t\treturn False\r\n\treturn math.gcd(s, n) == 1"
  task_id: MbppControl/139
  test_setup_code: ''
  test_list:
  - assert is_duffinian(35) == True
  - assert is_duffinian(12) == False
  - assert is_duffinian(21) == True
  challenge_test_list: []
- text: Write a function to calculate water bill.
  code: "def water_bill(litres):\r\n  if(litres < 1000):\r\n    amount = litres * 0.15\r\n    tax = 12\r\n  elif(litres <= 5000):\r\n    amount = 150 + ((litres - 1000) * 0.25)\r\n    tax = 30\r\n  else:\r\n    amount = 1150 + ((litres - 5000) * 0.45)\r\n    tax = 65\r\n  bill = amount + tax\r\n  return bill"
  task_id: MbppControl/140
  test_setup_code: ''
  test_list:
  - assert water_bill(750)==124.5
  - assert water_bill(2650)==592.5
  - assert water_bill(6010)==1669.5
  challenge_test_list: []
- text: Write a function to swap halves of the given tuples.
  code: "def swap_halves(test_list):\r\n  res = [sub[len(sub) // 2:] + sub[:len(sub) // 2] for sub in test_list]\r\n  return (res) "
  task_id: MbppControl/141
  test_setup_code: ''
  test_list:
  - assert swap_halves([(1, 4, 6, 7), (2, 5)]) == [(6, 7, 1, 4), (5, 2)]
  - assert swap_halves([(3, 5, 7, 9), (8, 10, 12)]) == [(7, 9, 3, 5), (10, 12, 8)]
  - assert swap_halves([(6, 1), (11, 2, 4, 4)]) == [(1, 6), (4, 4, 11, 2)]
  challenge_test_list: []
- text: Write a function to pad a list of lists to maximum length.
  code: "def pad_lists(list1,value):\r\n    size = max(map(len, list1))\r\n    result = [x + [value]*(size-len(x)) for x in list1]\r\n    return result"
  task_id: MbppControl/142
  test_setup_code: ''
  test_list:
  - assert pad_lists([[0], [1, 3], [5, 7, 9]],0)==[[0, 0, 0], [1, 3, 0], [5, 7, 9]]
  - assert pad_lists([[1,2,3,4],[5]],-1)==[[1, 2, 3, 4], [5, -1, -1, -1]]
  - assert pad_lists([['a'],['b','c']],'x')==[['a', 'x'], ['b', 'c']]
  challenge_test_list: []
- text: Write a python function to find the sum of a given number and its square.
  code: "def find_Sum_Square(n): \r\n    return (n + n * n)  "
  task_id: MbppControl/143
  test_setup_code: ''
  test_list:
  - assert find_Sum_Square(2) == 6
  - assert find_Sum_Square(5) == 30
  - assert find_Sum_Square(10) == 110
  challenge_test_list: []
- text: Write a python function to find the middle digit of a given number.
  code: "def middle_Digit(n) :\r\n    s = str(n)\r\n    return int(s[len(s) // 2])"
  task_id: MbppControl/144
  test_setup_code: ''
  test_list:
  - assert middle_Digit(123) == 2
  - assert middle_Digit(45678) == 6
  - assert middle_Digit(9) == 9
  challenge_test_list: []
- text: Write a function to find the number of ways to write n as an ordered sum of odd numbers not greater than k.
  code: "def get_ways(n, k): \r\n\ttable = [0] * (n + 1) \r\n\ttable[0] = 1\r\n\tfor i in range(1, n + 1): \r\n\t\tfor j in range(1, min(i, k) + 1, 2): \r\n\t\t\ttable[i] += table[i - j]\r\n\treturn table[n] "
  task_id: MbppControl/145
  test_setup_code: ''
  test_list:
  - assert get_ways(5, 3) == 4
  - assert get_ways(6, 5) == 8
  - assert get_ways(8, 4) == 13
  challenge_test_list: []
- text: Write a python function to find the sum of products of adjacent digits.
  code: "def product_Sum(n): \r\n    res = 0\r\n    while (n >= 10): \r\n        res += (n % 10) * ((n // 10) % 10)\r\n        n //= 10\r\n    return res "
  task_id: MbppControl/146
  test_setup_code: ''
  test_list:
  - assert product_Sum(123) == 8
  - assert product_Sum(45) == 20
  - assert product_Sum(2021) == 2
  challenge_test_list: []
- text: Write a python function to count elements greater than all previous elements in a given array.
  code: "def count_Elements(arr,n):  \r\n    count = 1 \r\n    maxx = arr[0]  \r\n    for i in range(1,n):  \r\n        if (arr[i] > maxx): \r\n            maxx = arr[i] \r\n            count += 1\r\n    return count "
  task_id: MbppControl/147
  test_setup_code: ''
  test_list:
  - assert count_Elements([1,2,3],3) == 3
  - assert count_Elements([4,1,5,2],4) == 2
  - assert count_Elements([3,3,1,2,1],5) == 1
  challenge_test_list: []
- text: Write a function to check if the given two strings have the vowels at the same positions.
  code: "def check_same(str1, str2): \r\n    if (len(str1) != len(str2)):\r\n        return False\r\n    for i in range(len(str1)): \r\n        if ((str1[i] in \"aeiou\") != (str2[i] in \"aeiou\")): \r\n            return False\r\n    return True "
  task_id: MbppControl/148
  test_setup_code: ''
  test_list:
  - assert check_same("hello", "party") == False
  - assert check_same("table", "horse") == True
  - assert check_same("python", "strand") == False
  challenge_test_list: []
- text: Write a function to count turning points in a given list of integers.
  code: "def count_turns(nums):\r\n\tdiff = [b-a for a, b in zip(nums[:-1], nums[1:]) if a != b]\r\n\tctr = 0\r\n\tfor i in range(1, len(diff)):\r\n\t\tif diff[i]*diff[i-1] < 0:\r\n\t\t\tctr += 1\r\n\treturn ctr"
  task_id: MbppControl/149
  test_setup_code: ''
  test_list:
  - assert count_turns([1, 3, 2, 4, 4, 1, 6, 8, 7, 15])==6
  - assert count_turns([2, 14, 13, 17, 16, 19, 21, 25])==4
  - assert count_turns([12, 15, 8, 6, 4, 3, 1])==1
  challenge_test_list: []
- text: Write a python function to check whether the given point lies on any of the axes or not.
  code: "def on_Axis(x,y):  \r\n    if (x == 0 or y == 0): \r\n        return (\"Yes\")\r\n    else: \r\n        return (\"No\") "
  task_id: MbppControl/150
  test_setup_code: ''
  test_list:
  - assert on_Axis(0,2) == "Yes"
  - assert on_Axis(1,2) == "No"
  - assert on_Axis(-3,0) == "Yes"
  challenge_test_list: []
- text: Write a function to find the latus rectum of an ellipse.
  code: "def ellipse_latus(a, b):\r\n    latus=(2 * b * b) / a\r\n    return latus"
  task_id: MbppControl/151
  test_setup_code: ''
  test_list:
  - assert ellipse_latus(5,3)==3.6
  - assert ellipse_latus(9,8)==14.222222222222221
  - assert ellipse_latus(4,2)==2.0
  challenge_test_list: []
- text: Write a function to find index of maximum length string in nested lists.
  code: "def longest_position(input_list):\r\n   result = [x.index(max(x, key=len)) for x in input_list]\r\n   return result"
  task_id: MbppControl/152
  test_setup_code: ''
  test_list:
  - 'assert longest_position([[''table'', ''cupboard''], [''window'', ''door''], [''floor'', ''roof'', ''ceiling'']])==[1, 0, 2] '
  - assert longest_position([['a','bb'],['ccc'],['dd','e','ffff']])==[1, 0, 2]
  - assert longest_position([['Monday','Friday','Saturday'],['May','August','June']])==[2, 1]
  challenge_test_list: []
- text: Write a function to assign rank to each element in the given tuple.
  code: "def get_rank(test_tup):\r\n  temp = sorted(set(test_tup), reverse = True)\r\n  res = tuple(temp.index(ele) + 1 for ele in test_tup)\r\n  return (res) "
  task_id: MbppControl/153
  test_setup_code: ''
  test_list:
  - assert get_rank((10, 4, 5, 6, 4)) == (1, 4, 3, 2, 4)
  - assert get_rank((1, 2, 3, 4)) == (4, 3, 2, 1)
  - assert get_rank((7, 8, 9, 11, 7)) == (4, 3, 2, 1, 4)
  challenge_test_list: []
- text: Write a python function to find the sum of digits at prime positions.
  code: "def sum_Prime_Pos(n): \r\n    s = str(n)\r\n    sum = 0\r\n    for i in range(2,len(s) + 1): \r\n        flag = True\r\n        for j in range(2,i): \r\n            if (i % j == 0): \r\n                flag = False\r\n        if (flag):  \r\n            sum += int(s[i - 1]) \r\n    return sum"
  task_id: MbppControl/154
  test_setup_code: ''
  test_list:
  - assert sum_Prime_Pos(12345) == 10
  - assert sum_Prime_Pos(907) == 7
  - assert sum_Prime_Pos(11) == 1
  challenge_test_list: []
- text: Write a function to find the maximum distance tuple from origin in the given tuples.
  code: "def farthest_tuple(test_list):\r\n  res = max(test_list, key = lambda sub: sub[0] ** 2 + sub[1] ** 2)\r\n  return (res) "
  task_id: MbppControl/155
  test_setup_code: ''
  test_list:
  - assert farthest_tuple([(3, 4), (-6, 2), (1, 5)]) == (-6, 2)
  - assert farthest_tuple([(7, 1), (5, 6), (0, 2)]) == (5, 6)
  - assert farthest_tuple([(2, 2), (-1, -9), (8, 3)]) == (-1, -9)
  challenge_test_list: []
- text: Write a function to subtract row minimum from a given matrix.
  code: "def reduce_rows(M):\r\n    result = [[x - min(row) for x in row] for row in M]\r\n    return result"
  task_id: MbppControl/156
  test_setup_code: ''
  test_list:
  - assert reduce_rows([[1, 2, 3], [2, 4, 5], [1, 1, 1]])==[[0, 1, 2], [0, 2, 3], [0, 0, 0]]
  - assert reduce_rows([[1, 2, 3], [-2, 4, -5]])==[[0, 1, 2], [3, 9, 0]]
  - assert reduce_rows([[5,8,9],[6,4,3]])==[[0, 3, 4], [3, 1, 0]]
  challenge_test_list: []
- text: Write a python function to check whether the list length is a multiple of k or not.
  code: "def check(list1,k):  \r\n    if len(list1) % k == 0:\r\n        return True\r\n    else:\r\n        return False"
  task_id: MbppControl/157
  test_setup_code: ''
  test_list:
  - assert check([1,2,3,4],2) == True
  - assert check([1,2,3],2) == False
  - assert check([5,6,7,8,9,10],3) == True
  challenge_test_list: []
- text: Write a function to find the number of ways to climb n stairs such that no two consecutive moves are of two steps.
  code: "def count_ways(n): \r\n\tone = [0] * (n + 2) \r\n\ttwo = [0] * (n + 2)\r\n\tone[0] = 1\r\n\tfor i in range(1, n + 1): \r\n\t\tone[i] = one[i - 1] + two[i - 1]\r\n\t\tif (i >= 2): \r\n\t\t\ttwo[i] = one[i - 2]\r\n\treturn one[n] + two[n] "
  task_id: MbppControl/158
  test_setup_code: ''
  test_list:
  - assert count_ways(4) == 4
  - assert count_ways(6) == 9
  - assert count_ways(9) == 28
  challenge_test_list: []
- text: Write a python function to find minimum notes left after paying n from a notes of 2 and b notes of 5.
  code: "def find_Left(a,b,n):\r\n    best = -1\r\n    for i in range(a + 1):\r\n        for j in range(b + 1):\r\n            if (2 * i + 5 * j == n): \r\n                left = a + b - i - j\r\n                if (best == -1 or left < best):\r\n                    best = left\r\n    return best "
  task_id: MbppControl/159
  test_setup_code: ''
  test_list:
  - assert find_Left(5,2,10) == 2
  - assert find_Left(1,1,4) == -1
  - assert find_Left(3,3,9) == 3
  challenge_test_list: []
- text: Write a function to add n largest even integers from a list using heap queue algorithm.
  code: "import heapq as hq\r\ndef largest_even_sum(nums,n):\r\n  evens = [x for x in nums if x % 2 == 0]\r\n  return sum(hq.nlargest(n, evens))"
  task_id: MbppControl/160
  test_setup_code: ''
  test_list:
  - assert largest_even_sum([24, 31, 18, 86, 13, 66, 71, 20, 52],2)==152
  - assert largest_even_sum([24, 31, 18, 86, 13, 66, 71, 20, 52],3)==204
  - assert largest_even_sum([24, 31, 18, 86, 13, 66, 71, 20, 52],5)==248
  challenge_test_list: []
- text: Write a function to compare two lists at even indices.
  code: "def greater_even(list1,list2):\r\n   result = all(x > y for x, y in zip(list1[::2], list2[::2]))\r\n   return result"
  task_id: MbppControl/161
  test_setup_code: ''
  test_list:
  - assert greater_even([5,1,7,2,15,6,18],[1,9,3,8,14,16,17])==True
  - assert greater_even([1,2,3,4,6,8],[4,1,2,2,5,7])==False
  - assert greater_even([12,4,30,13],[5,5,15,25])==True
  challenge_test_list: []
- text: Write a function to count the words having double letters in the given string using regex.
  code: "import re\r\ndef count_double(text):\r\n  res = re.findall(r'\\b\\w*(\\w)\\1\\w*\\b', text)\r\n  return len(res) "
  task_id: MbppControl/162
  test_setup_code: ''
  test_list:
  - assert count_double('Google will look good') == 4
  - assert count_double('python programming') == 1
  - assert count_double('Hello little world') == 2
  challenge_test_list: []
- text: Write a function to find frequency of data types in the given mixed tuple.
  code: "def type_count(test_tup):\r\n  res = dict()\r\n  for ele in test_tup:\r\n    key = type(ele).__name__\r\n    res[key] = res.get(key, 0) + 1\r\n  return (str(res)) "
  task_id: MbppControl/163
  test_setup_code: ''
  test_list:
  - 'assert type_count((5, ''best'', 7, 2.5)) == "{''int'': 2, ''str'': 1, ''float'': 1}"'
  - 'assert type_count((1, 2, [3], ''is'')) == "{''int'': 2, ''list'': 1, ''str'': 1}"'
  - 'assert type_count(((4, 6), 8, (1, ))) == "{''tuple'': 2, ''int'': 1}"'
  challenge_test_list: []
- text: Write a function to find the n'th narayana cows number.
  code: "def get_narayana(n):\r\n\ta, b, c = 1, 1, 1\r\n\tfor i in range(n):\r\n\t\ta, b, c = b, c, a + c\r\n\treturn a"
  task_id: MbppControl/164
  test_setup_code: ''
  test_list:
  - assert get_narayana(5) == 4
  - assert get_narayana(8) == 13
  - assert get_narayana(12) == 60
  challenge_test_list: []
- text: Write a python function to check whether the given number is divisible by its first digit.
  code: "def is_Divisible(n) :\r\n    first = n\r\n    while first >= 10:\r\n        first = first // 10\r\n    return (n % first == 0)"
  task_id: MbppControl/165
  test_setup_code: ''
  test_list:
  - assert is_Divisible(24) == True
  - assert is_Divisible(35) == False
  - assert is_Divisible(123) == True
  challenge_test_list: []
- text: Write a function to check if the triangle is obtuse or not.
  code: "def check_obtuse(x,y,z):\r\n    x,y,z = sorted([x,y,z])\r\n    if x*x + y*y < z*z:\r\n        return True\r\n    else:\r\n        return False"
  task_id: MbppControl/166
  test_setup_code: ''
  test_list:
  - assert check_obtuse(6,8,12)==True
  - assert check_obtuse(6,8,10)==False
  - assert check_obtuse(7,7,7)==False
  challenge_test_list: []
- text: Write a python function to replace all zeroes with ones in a positive integer.
  code: "def replace_Zero(n): \r\n    return int(str(n).replace('0','1')) "
  task_id: MbppControl/167
  test_setup_code: ''
  test_list:
  - assert replace_Zero(102) == 112
  - assert replace_Zero(500) == 511
  - assert replace_Zero(34) == 34
  challenge_test_list: []
- text: Write a function to check if the given number is a sum of two or more consecutive primes or not.
  code: "def is_prime(num):\r\n\tif (num < 2):\r\n\t\treturn False\r\n\tp = 2\r\n\twhile (p * p <= num):\r\n\t\tif (num % p == 0): \r\n\t\t\treturn False\r\n\t\tp = p + 1\r\n\treturn True\r\ndef prime_run(N):\r\n\tprimes = [i for i in range(2, N) if is_prime(i)]\r\n\tl = 0\r\n\tcurr = 0\r\n\tfor r in range(len(primes)):\r\n\t\tcurr += primes[r]\r\n\t\twhile (curr > N):\r\n\t\t\tcurr -= primes[l]\r\n\t\t\tl += 1\r\n\t\tif (curr == N):\r\n\t\t\treturn True\r\n\treturn False"
  task_id: MbppControl/168
  test_setup_code: ''
  test_list:
  - assert prime_run(17) == True
  - assert prime_run(14) == False
  - assert prime_run(36) == True
  challenge_test_list: []
- text: Write a python function to find the opposite character in the alphabet.
  code: "def mirror_Char(c): \r\n    return chr(ord('z') - (ord(c) - ord('a'))) "
  task_id: MbppControl/169
  test_setup_code: ''
  test_list:
  - assert mirror_Char('a') == "z"
  - assert mirror_Char('d') == "w"
  - assert mirror_Char('m') == "n"
  challenge_test_list: []
